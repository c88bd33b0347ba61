#include "live_panel.h"

#include "loop/vocabulary/wording.h"
#include "status_painter.h"
#include "timeline_painter.h"

#include <QApplication>
#include <QToolTip>
#include <QWheelEvent>

namespace loopscope {

namespace {

using Kind = TimelineScene::Kind;

QRectF contentOf(const Canvas &canvas)
{
    return canvas.area.adjusted(8, 8, -8, -2);
}

TimelinePainter timelineOf(const Canvas &canvas)
{
    return {canvas, contentOf(canvas).adjusted(0, StatusPainter::height(canvas), 0,
                                               -std::round(2.6 * canvas.em()))};
}

void drawFooter(QPainter &painter, const Canvas &canvas, bool following, bool ownLoop)
{
    const TimelinePainter timeline = timelineOf(canvas);
    QRectF line(timeline.plot().left(), contentOf(canvas).bottom() - 1.3 * canvas.em(),
                timeline.plot().width(), 1.3 * canvas.em());
    const QString hint = following ? LivePanel::tr("scroll to zoom, drag to pan")
                                   : LivePanel::tr("double-click to follow again");
    painter.setFont(canvas.scaledFont(0.92));
    drawLine(painter, line, hint, following ? canvas.colors.muted : canvas.colors.worker,
             Qt::AlignRight);
    line.setRight(line.right() - QFontMetricsF(painter.font()).horizontalAdvance(hint) -
                  canvas.em());
    timeline.drawLegend(painter, line,
                        ownLoop ? QList{Kind::Frozen, Kind::Brief, Kind::Waiting, Kind::Worker,
                                        Kind::Socket, Kind::Timer}
                                : QList{Kind::Frozen, Kind::Brief});
}

} // namespace

LivePanel::LivePanel()
{
    setObjectName("livePanel");
    setAccessibleName(tr("Blocking panel and timeline"));
    setFocusPolicy(Qt::TabFocus);
}

void LivePanel::setTrace(std::shared_ptr<SharedTrace> trace)
{
    m_trace = std::move(trace);
    m_viewport = {};
    m_selected = Span::noJob;
    if (m_trace->read(&Trace::isFinished))
        fit();
    updateGeometry();
    redraw();
}

void LivePanel::select(std::optional<JobId> job)
{
    m_selected = job.value_or(Span::noJob);
    m_trace->read([this](const Trace &trace) {
        if (const JobRecord *record = trace.find(m_selected))
            m_viewport.reveal(trace, *record);
    });
    redraw();
}

void LivePanel::follow()
{
    if (m_viewport.isFollowing())
        return;
    m_viewport.follow();
    redraw();
}

void LivePanel::fit()
{
    m_trace->read([this](const Trace &trace) { m_viewport.fit(trace); });
    redraw();
}

void LivePanel::refresh()
{
    const QString text =
        m_trace->read([](const Trace &trace) { return StatusPainter(trace).text(); });
    if (text != accessibleDescription())
        setAccessibleDescription(text);
}

void LivePanel::redraw()
{
    const auto paint = [trace = m_trace, viewport = m_viewport, selected = m_selected,
                        focused = hasFocus()](QPainter &painter, const Canvas &canvas) {
        const TimelinePainter timeline = timelineOf(canvas);
        const auto [status, scene] = trace->read([&](const Trace &current) {
            return std::pair(StatusPainter(current),
                             TimelineScene::build(current, viewport.range(current),
                                                  timeline.plot().width(), selected));
        });
        status.draw(painter, canvas, contentOf(canvas));
        timeline.drawLanes(painter, scene, selected);
        timeline.drawAxis(painter, scene);
        drawFooter(painter, canvas, viewport.isFollowing(), scene.lanes.size() > 1);
        if (focused) {
            painter.setPen(canvas.colors.worker);
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(canvas.area.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        }
    };
    setPicture({{m_trace}, paint});
}

QSize LivePanel::sizeHint() const
{
    return QSize(50, 21) * fontMetrics().height();
}

QSize LivePanel::minimumSizeHint() const
{
    return QSize(32, m_trace->read(&Trace::program).empty() ? 17 : 12) * fontMetrics().height();
}

QRectF LivePanel::plot() const
{
    return timelineOf(canvas()).plot();
}

std::optional<TimelineScene::Bar> LivePanel::barAt(QPointF point) const
{
    const Canvas place = canvas();
    const TimelinePainter timeline = timelineOf(place);
    const TimelineScene scene = m_trace->read([&](const Trace &trace) {
        return TimelineScene::build(trace, m_viewport.range(trace), timeline.plot().width(),
                                    m_selected);
    });
    const TimelineScene::Bar *bar = timeline.barAt(scene, point);
    return bar ? std::optional(*bar) : std::nullopt;
}

void LivePanel::zoom(double factor, double anchor)
{
    m_trace->read(
        [&](const Trace &trace) { m_viewport.zoom(trace, factor, std::clamp(anchor, 0.0, 1.0)); });
    redraw();
}

void LivePanel::pan(double share)
{
    m_trace->read([&](const Trace &trace) { m_viewport.pan(trace, share); });
    redraw();
}

bool LivePanel::event(QEvent *event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        redraw();
    if (event->type() != QEvent::ToolTip)
        return LiveSurface::event(event);

    const auto *help = static_cast<QHelpEvent *>(event);
    QString text;
    if (const std::optional<TimelineScene::Bar> bar = barAt(help->pos()))
        text =
            m_trace->read([&](const Trace &trace) { return TimelineScene::describe(trace, *bar); });
    else if (help->y() < plot().top())
        text = tr("A stall is 50 ms or more in which the UI thread could not take input, whatever "
                  "the cause.\n"
                  "A block is the time for which one job's callbacks held that thread.");
    QToolTip::showText(help->globalPos(), Wording::toolTip(text), this);
    return true;
}

void LivePanel::wheelEvent(QWheelEvent *event)
{
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()))
        pan(-turn.x() / 1200.0);
    else
        zoom(std::pow(0.8, turn.y() / 120.0),
             (event->position().x() - plot().left()) / plot().width());
}

void LivePanel::keyPressEvent(QKeyEvent *event)
{
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        pan(event->key() == Qt::Key_Left ? -0.1 : 0.1);
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
        zoom(event->key() == Qt::Key_Minus ? 1.5 : 1 / 1.5, 0.5);
        break;
    case Qt::Key_Home:
        fit();
        break;
    case Qt::Key_End:
        follow();
        break;
    default:
        LiveSurface::keyPressEvent(event);
    }
}

void LivePanel::mousePressEvent(QMouseEvent *event)
{
    m_dragFrom = event->position();
    m_dragging = false;
}

void LivePanel::mouseMoveEvent(QMouseEvent *event)
{
    const double distance = event->position().x() - m_dragFrom.x();
    m_dragging = m_dragging || std::abs(distance) >= QApplication::startDragDistance();
    if (m_dragging) {
        m_dragFrom = event->position();
        pan(-distance / plot().width());
    }
}

void LivePanel::mouseReleaseEvent(QMouseEvent *event)
{
    if (m_dragging || event->button() != Qt::LeftButton)
        return;
    const std::optional<TimelineScene::Bar> bar = barAt(event->position());
    emit jobClicked(bar && bar->job != Span::noJob ? std::optional(bar->job) : std::nullopt);
}

void LivePanel::mouseDoubleClickEvent(QMouseEvent *event)
{
    m_dragFrom = event->position();
    m_dragging = true; // so that its release selects nothing
    follow();
}

} // namespace loopscope
