#include "queue_view.h"

#include "widgets/models/queue_scene.h"

#include <QPolygonF>

namespace loopscope {

namespace {

void drawJobs(QPainter &painter, const Canvas &canvas, const QRectF &area,
              const QueueScene::Box &box, const QColor &color)
{
    painter.setFont(canvas.scaledFont(0.92));
    if (box.count == 0) {
        painter.setPen(canvas.colors.muted);
        painter.drawText(area, Qt::TextWordWrap, box.whenEmpty);
        return;
    }
    const double pitch = std::round(1.3 * canvas.em());
    const int room = std::clamp(static_cast<int>((area.height() + 2) / pitch), 1,
                                static_cast<int>(box.jobs.size()));
    const int shown = box.count > room && room > 1 ? room - 1 : room;
    QRectF chip(area.left(), area.top(), area.width(), pitch - 2);
    for (int index = 0; index < shown; ++index, chip.translate(0, pitch)) {
        fillRounded(painter, chip, color, 4);
        drawLine(painter, chip.adjusted(5, 0, -3, 0), box.jobs[index], canvas.colors.onColor);
    }
    if (shown < room)
        drawLine(painter, chip, QueueView::tr("and %1 more").arg(box.count - shown),
                 canvas.colors.muted);
}

void drawBox(QPainter &painter, const Canvas &canvas, const QRectF &frame,
             const QueueScene::Box &box, const QColor &color)
{
    const Colors &colors = canvas.colors;
    const double em = canvas.em();
    painter.setPen(box.count > 0 ? color : colors.line);
    painter.setBrush(Colors::mix(colors.surface, color, 0.06F));
    painter.drawRoundedRect(frame.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);

    const QRectF inner = frame.adjusted(7, 4, -7, -4);
    painter.setFont(canvas.scaledFont(1, true));
    drawLine(painter, {inner.topLeft(), QSizeF(inner.width(), 1.2 * em)}, box.title, colors.text);

    painter.setFont(canvas.scaledFont(0.85));
    const QRectF line(inner.left(), inner.top() + 1.2 * em, inner.width(), em);
    drawLine(painter, line, box.fill, colors.muted, Qt::AlignRight);
    QRectF gauge(line.left(), line.center().y() - 2,
                 line.width() - QFontMetricsF(painter.font()).horizontalAdvance(box.fill) - 6, 4);
    fillRounded(painter, gauge, colors.line, 2);
    if (box.share > 0) {
        gauge.setWidth(std::max(4.0, gauge.width() * std::min(box.share, 1.0)));
        fillRounded(painter, gauge, color, 2);
    }
    drawJobs(painter, canvas, inner.adjusted(0, std::round(2.4 * em), 0, 0), box, color);
}

void drawArrow(QPainter &painter, QPointF from, QPointF to, const QColor &color)
{
    const QPointF along = (to - from) / QLineF(from, to).length();
    const QPointF across(-along.y(), along.x());
    painter.setPen(QPen(color, 1.5));
    painter.drawLine(from + 2 * along, to - 6 * along);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(
        QPolygonF({to - along, to - 8 * along + 4 * across, to - 8 * along - 4 * across}));
}

// Everything that is ready flows into the one handler; worker jobs go round by the right.
//
//   event queue  →  handler  →  workers
//        timers  ↗     ↑     ↖     ↓
//                   sockets    completions
void drawScene(QPainter &painter, const Canvas &canvas, const QueueScene &scene)
{
    const Colors &colors = canvas.colors;
    const double gap = std::round(1.4 * canvas.em());
    const QRectF area = canvas.area.adjusted(6, 4, -6, -1.7 * canvas.em());
    const QSizeF size(std::floor((area.width() - 2 * gap) / 3),
                      std::floor((area.height() - gap) / 2));
    const auto place = [&](QueueScene::Place which, int column, int row, const QColor &color) {
        const QRectF frame(area.topLeft() +
                               QPointF(column * (size.width() + gap), row * (size.height() + gap)),
                           size);
        drawBox(painter, canvas, frame, scene.boxes.at(which), color);
        return frame;
    };
    const QRectF events = place(QueueScene::Events, 0, 0, colors.waiting);
    const QRectF handler = place(QueueScene::Handler, 1, 0, colors.frozen);
    const QRectF workers = place(QueueScene::Workers, 2, 0, colors.worker);
    const QRectF timers = place(QueueScene::Timers, 0, 1, colors.timer);
    const QRectF sockets = place(QueueScene::Sockets, 1, 1, colors.socket);
    const QRectF completions = place(QueueScene::Completions, 2, 1, colors.good);

    const double middle = handler.center().y();
    for (const QLineF &arrow :
         {QLineF(events.right(), middle, handler.left(), middle),
          QLineF(handler.right(), middle, workers.left(), middle),
          QLineF(workers.center().x(), workers.bottom(), workers.center().x(), completions.top()),
          QLineF(completions.topLeft(), handler.bottomRight()),
          QLineF(sockets.center().x(), sockets.top(), sockets.center().x(), handler.bottom()),
          QLineF(timers.topRight(), handler.bottomLeft())})
        drawArrow(painter, arrow.p1(), arrow.p2(), colors.muted);

    painter.setFont(canvas.scaledFont(0.92));
    drawLine(painter, {area.left(), area.bottom(), area.width(), 1.7 * canvas.em()}, scene.caption,
             colors.muted);
}

} // namespace

QueueView::QueueView()
{
    setObjectName("queues");
    setAccessibleName(tr("The loop's queues"));
}

void QueueView::setTrace(const std::shared_ptr<SharedTrace> &trace)
{
    m_trace = trace;
    setPicture({{trace}, [trace](QPainter &painter, const Canvas &canvas) {
                    drawScene(painter, canvas, trace->read(&QueueScene::build));
                }});
}

void QueueView::refresh()
{
    if (!isVisible())
        return;
    QStringList parts;
    for (const QueueScene scene = m_trace->read(&QueueScene::build);
         const QueueScene::Box &box : scene.boxes)
        parts << box.title + ": " + (box.count == 0 ? tr("empty") : box.jobs.join(", "));
    if (const QString text = parts.join(". "); text != accessibleDescription())
        setAccessibleDescription(text);
}

} // namespace loopscope
