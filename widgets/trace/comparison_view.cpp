#include "comparison_view.h"

#include "loop/vocabulary/wording.h"
#include "timeline_painter.h"

namespace loopscope {

namespace {

using Kind = TimelineScene::Kind;
using Runs = std::array<ComparisonView::Run, 2>;

Duration commonLength(const Runs &runs)
{
    Duration length = std::chrono::milliseconds(1200);
    for (const ComparisonView::Run &run : runs) {
        if (run.trace)
            length = std::max(length, run.trace->read([](const Trace &trace) {
                return trace.end() - trace.totals().start;
            }));
    }
    return length * 103 / 100;
}

void drawHeading(QPainter &painter, const Canvas &canvas, QRectF line, const QString &caption,
                 const QString &figure, const QColor &color)
{
    painter.setFont(canvas.scaledFont(1.1, true));
    fillRounded(painter, line, Colors::mix(canvas.colors.surface, color, 0.11F), 6);
    line.adjust(8, 0, -8, 0);
    drawLine(painter, line, figure, color, Qt::AlignRight);
    line.setRight(line.right() - QFontMetricsF(painter.font()).horizontalAdvance(figure) -
                  canvas.em());
    drawLine(painter, line, caption, canvas.colors.text);
}

void drawRuns(QPainter &painter, const Canvas &canvas, const Runs &runs)
{
    const double em = canvas.em();
    const QRectF area = canvas.area.adjusted(8, 8, -8, -2.9 * em);
    const double headingHeight = std::round(1.8 * em);
    const Duration length = commonLength(runs);
    const TimePoint zero;
    TimelineScene axis{{}, {}, {zero, zero + length}, zero};
    QList<Kind> kinds;

    QRectF box(area.topLeft(), QSizeF(area.width(), std::floor((area.height() - 8) / 2)));
    for (const ComparisonView::Run &run : runs) {
        const TimelinePainter timeline(canvas, box.adjusted(0, headingHeight + 6, 0, 0));
        QString figure = run.figure;
        if (run.trace) {
            TimelineScene scene = run.trace->read([&](const Trace &trace) {
                if (figure.isEmpty())
                    figure = trace.stallUnderWay() ? Wording::status(trace).section(" · ", 0, 0)
                                                   : ComparisonView::tr("running…");
                return TimelineScene::build(trace,
                                            {trace.totals().start, trace.totals().start + length},
                                            timeline.plot().width());
            });
            scene.lanes.erase(std::remove_if(scene.lanes.begin() + 1, scene.lanes.end(),
                                             [](const auto &lane) { return lane.bars.empty(); }),
                              scene.lanes.end());
            timeline.drawLanes(painter, scene);
            for (const TimelineScene::Lane &lane : scene.lanes)
                std::ranges::transform(lane.bars, std::back_inserter(kinds),
                                       &TimelineScene::Bar::kind);
        } else {
            painter.setFont(canvas.font);
            drawLine(painter, box.adjusted(0, headingHeight, 0, 0),
                     ComparisonView::tr("Not run yet. Its timeline will appear here."),
                     canvas.colors.muted, Qt::AlignHCenter);
        }
        drawHeading(painter, canvas, {box.topLeft(), QSizeF(box.width(), headingHeight)},
                    run.caption, figure,
                    &run == runs.data() ? canvas.colors.frozen : canvas.colors.good);
        box.translate(0, box.height() + 8);
    }

    std::sort(kinds.begin(), kinds.end());
    kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
    const TimelinePainter both(canvas, area);
    both.drawAxis(painter, axis);
    both.drawLegend(painter,
                    {both.plot().left(), area.bottom() + 1.4 * em, both.plot().width(), 1.3 * em},
                    kinds);
}

} // namespace

ComparisonView::ComparisonView()
{
    setObjectName("comparison");
    setAccessibleName(tr("Timelines of the problem and the fix"));
}

void ComparisonView::setRuns(const Runs &runs)
{
    Picture picture{
        {}, [runs](QPainter &painter, const Canvas &canvas) { drawRuns(painter, canvas, runs); }};
    QStringList description;
    for (const Run &run : runs) {
        description << run.caption + ". " + run.figure;
        if (run.trace)
            picture.traces.push_back(run.trace);
    }
    setPicture(std::move(picture));
    setAccessibleDescription(description.join(". "));
}

} // namespace loopscope
