#pragma once

#include "timeline_painter.h"

#include <QCoreApplication>

namespace loopscope {

/// What a timeline shows of its runs, as a value that the drawing thread can hold.
struct TimelineState {
    /// Stands over one run of several.
    struct Heading {
        QString caption;
        QString figure{}; ///< Its result. With none, its state.
    };

    Runs runs{nullptr};
    std::vector<Heading> headings{}; ///< With none, the status of the run stands over it.
    Viewport viewport{};
    std::optional<Duration> cursor{};
    Subject selected{};
    std::size_t selectedRun = 0;
    bool focused = false;
};

/// The timelines of one or two runs as they stand now, laid out on a canvas.
class TimelinePicture {
    Q_DECLARE_TR_FUNCTIONS(TimelinePicture)

public:
    /// What is under a point.
    struct Hit {
        std::size_t run = 0;
        Subject subject{};
        QString description{};
    };

    TimelinePicture(const TimelineState &state, const Canvas &canvas);

    void draw(QPainter &painter) const;
    Hit hit(QPointF point) const;
    /// Whether a press there takes hold of the time cursor.
    bool isOnCursor(QPointF point) const;
    /// How far across the plot `x` is, from 0 to 1.
    double shareAt(double x) const;
    Duration offsetAt(double x) const;

private:
    QRectF boxOf(std::size_t run) const;
    TimelinePainter painterOf(std::size_t run) const;
    TimelinePainter painterOfAll() const { return {m_canvas, m_content, m_shown}; }
    std::vector<TimelineScene> scenes() const;
    void drawHeading(QPainter &painter, std::size_t run) const;
    void drawCursor(QPainter &painter) const;
    void drawFooter(QPainter &painter, const std::vector<TimelineScene> &scenes) const;

    const TimelineState &m_state;
    const Canvas m_canvas;
    const Axis m_axis;
    const Stretch m_shown;
    const QRectF m_content; // above the axis
};

} // namespace loopscope
