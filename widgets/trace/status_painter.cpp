#include "status_painter.h"

#include "loop/vocabulary/wording.h"

namespace loopscope {

StatusPainter::StatusPainter(const Trace &trace)
    : m_status(Wording::status(trace)), m_frozen(trace.stallUnderWay().has_value()),
      m_resting(trace.isPaused() || trace.isFinished()),
      m_ownThread(trace.program().empty() && !trace.isFinished())
{
    Totals totals = trace.totals();
    if (const std::optional<Stall> stall = trace.stallUnderWay())
        totals.count(*stall);
    if (const JobRecord *running = trace.jobOnUiThread()) {
        totals.lastBlocked = trace.end() - running->started;
        totals.worstBlocked = std::max(totals.worstBlocked, totals.lastBlocked);
        totals.blocked += totals.lastBlocked;
    }
    const auto time = [](const QString &name, Duration value) {
        return Figure{name, Wording::duration(value), value >= stallThreshold};
    };
    m_figures = {time(tr("worst stall"), totals.worstStall),
                 time(tr("total stalled"), totals.stalled),
                 {tr("stalls"), QString::number(totals.stalls)},
                 {tr("last block"), Wording::duration(totals.lastBlocked)},
                 {tr("worst block"), Wording::duration(totals.worstBlocked)},
                 {tr("total blocked"), Wording::duration(totals.blocked)},
                 {tr("busy"), tr("%1 %").arg(std::lround(100 * trace.busyShare()))}};
    if (totals.refused > 0)
        m_figures.append({tr("jobs refused"), QString::number(totals.refused), true});
    if (totals.dropped > 0)
        m_figures.append({tr("records dropped"), QString::number(totals.dropped), true});
}

void StatusPainter::draw(QPainter &painter, const Canvas &canvas, const QRectF &box) const
{
    const double em = canvas.em();
    drawBanner(painter, canvas, {box.left(), box.top(), box.width(), std::round(2.1 * em)});

    const double width = std::min(box.width() / static_cast<double>(m_figures.size()), 8 * em);
    QRectF cell(box.left(), box.top() + 2.4 * em, width - 4, 1.4 * em);
    for (const Figure &figure : m_figures) {
        painter.setFont(canvas.scaledFont(1.3, true));
        drawLine(painter, cell, figure.value,
                 figure.alarming ? canvas.colors.frozen : canvas.colors.text);
        painter.setFont(canvas.scaledFont(0.92));
        drawLine(painter, cell.translated(0, 1.15 * em), figure.name, canvas.colors.muted);
        cell.translate(width, 0);
    }
}

void StatusPainter::drawBanner(QPainter &painter, const Canvas &canvas, const QRectF &box) const
{
    const Colors &colors = canvas.colors;
    const double em = canvas.em();
    const QColor calm = m_resting ? colors.muted : colors.good;
    const QColor ink = m_frozen ? colors.onColor : calm;
    fillRounded(painter, box, m_frozen ? colors.frozen : Colors::mix(colors.surface, calm, 0.11F),
                6);
    fillRounded(painter, {box.left() + 0.7 * em, box.center().y() - 0.3 * em, 0.6 * em, 0.6 * em},
                ink, em);

    QRectF line = box.adjusted(1.8 * em, 0, -0.7 * em, 0);
    if (m_ownThread && !canvas.drawsThroughFreezes) {
        const QString notice = tr("Freezes show once they end on this display");
        painter.setFont(canvas.font);
        drawLine(painter, line, notice, colors.muted, Qt::AlignRight);
        line.setRight(line.right() - QFontMetricsF(canvas.font).horizontalAdvance(notice) - em);
    }
    painter.setFont(canvas.scaledFont(1.3, true));
    drawLine(painter, line, m_status, ink);
}

QString StatusPainter::text() const
{
    QStringList parts;
    for (const Figure &figure : m_figures)
        parts << figure.name + u' ' + figure.value;
    return m_status + ". " + parts.join(", ") + u'.';
}

} // namespace loopscope
