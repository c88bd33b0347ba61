#pragma once

#include "widgets/live/picture.h"

#include <QCoreApplication>

#include <cmath>

namespace loopscope {

/// The head of the live panel: the state in words, and the figures.
class StatusPainter {
    Q_DECLARE_TR_FUNCTIONS(StatusPainter)

public:
    /// Takes what it needs, so that drawing can go on without the trace.
    explicit StatusPainter(const Trace &trace);

    static double height(const Canvas &canvas) { return std::round(5.1 * canvas.em()); }
    void draw(QPainter &painter, const Canvas &canvas, const QRectF &box) const;
    /// The same as a sentence, for a screen reader.
    QString text() const;

private:
    struct Figure {
        QString name;
        QString value;
        bool alarming = false;
    };

    void drawBanner(QPainter &painter, const Canvas &canvas, const QRectF &box) const;

    QString m_status;
    QList<Figure> m_figures;
    bool m_frozen;
    bool m_resting;
    bool m_ownThread;
};

} // namespace loopscope
