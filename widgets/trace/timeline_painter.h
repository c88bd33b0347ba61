#pragma once

#include "widgets/live/picture.h"
#include "widgets/models/timeline_scene.h"

namespace loopscope {

/// Lays out and draws a timeline in a box: names on the left, lanes on the right.
class TimelinePainter {
    Q_DECLARE_TR_FUNCTIONS(TimelinePainter)

public:
    TimelinePainter(const Canvas &canvas, const QRectF &box);

    /// Where the bars go. Build the scene for its width.
    QRectF plot() const { return m_plot; }
    const TimelineScene::Bar *barAt(const TimelineScene &scene, QPointF point) const;

    void drawLanes(QPainter &painter, const TimelineScene &scene,
                   JobId selected = Span::noJob) const;
    /// One line of text high, under the box.
    void drawAxis(QPainter &painter, const TimelineScene &scene) const;
    /// Says in words what each colour means.
    void drawLegend(QPainter &painter, const QRectF &line,
                    const QList<TimelineScene::Kind> &kinds) const;

private:
    QRectF laneBox(const TimelineScene &scene, std::size_t lane) const;
    QColor colorOf(TimelineScene::Kind kind) const;
    void drawBand(QPainter &painter, const TimelineScene::Bar &band) const;
    void drawBar(QPainter &painter, const QRectF &box, const TimelineScene::Bar &bar) const;

    const Canvas &m_canvas;
    const double m_em;
    const QFont m_smallFont;
    QRectF m_box;
    QRectF m_plot;
};

} // namespace loopscope
