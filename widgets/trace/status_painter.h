#pragma once

#include "widgets/live/picture.h"

#include <QCoreApplication>

#include <cmath>

namespace loopscope {

/// The head of the live panel: the state in words, and the few figures that a learner needs.
class StatusPainter {
    Q_DECLARE_TR_FUNCTIONS(StatusPainter)

public:
    explicit StatusPainter(const Moment &moment);

    static double height(const Canvas &canvas) { return std::round(5.2 * canvas.em()); }
    void draw(QPainter &painter, const Canvas &canvas, const QRectF &box) const;
    /// The state and every figure, for a tooltip or a screen reader.
    QString text() const;

private:
    struct Figure {
        QString name;
        QString value;
        QString meaning{}; ///< Those that have none are left to `text()`.
        bool alarming = false;
    };

    void drawBanner(QPainter &painter, const Canvas &canvas, const QRectF &box) const;

    QString m_status;
    QString m_replay;
    QList<Figure> m_figures;
    bool m_frozen;
    bool m_resting;
    bool m_sharesOurThread;
};

} // namespace loopscope
