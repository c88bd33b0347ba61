#include "wording.h"

#include <QLocale>
#include <QStringList>

#include <array>
#include <cmath>

namespace loopscope {

namespace {

QString pick(const auto &words, auto value)
{
    return Wording::tr(words.at(static_cast<std::size_t>(value)));
}

} // namespace

QString Wording::duration(Duration time)
{
    const double ms = toMilliseconds(time);
    if (ms >= 999.5)
        return tr("%1 s").arg(ms / 1000, 0, 'f', 1);
    if (time == Duration{} || ms >= 9.95)
        return tr("%1 ms").arg(ms, 0, 'f', 0);
    return ms < 0.005 ? tr("<0.01 ms") : tr("%1 ms").arg(ms, 0, 'f', ms < 0.995 ? 2 : 1);
}

QString Wording::bytes(std::uint64_t count)
{
    if (count == 1)
        return tr("1 byte");
    return QLocale::c().formattedDataSize(static_cast<qint64>(count), 1, QLocale::DataSizeSIFormat);
}

QString Wording::progress(Progress progress, std::optional<double> bytesPerSecond)
{
    const auto done = static_cast<double>(progress.done);
    const auto total = static_cast<double>(progress.total);
    QStringList parts;
    if (total > 0)
        parts << tr("%1 %").arg(std::floor(100 * done / total));
    parts << bytes(progress.done);
    if (bytesPerSecond && *bytesPerSecond < 1) {
        parts << tr("nothing is arriving");
    } else if (bytesPerSecond) {
        parts << tr("%1/s").arg(bytes(static_cast<std::uint64_t>(*bytesPerSecond)));
        if (total > done)
            parts << tr("%1 s left").arg(std::ceil((total - done) / *bytesPerSecond), 0, 'f', 0);
    }
    return parts.join(" · ");
}

QString Wording::mode(Mode mode)
{
    return pick(
        std::array{QT_TR_NOOP("UI thread"), QT_TR_NOOP("Worker"), QT_TR_NOOP("Non-blocking")},
        mode);
}

QString Wording::thread(int worker)
{
    return worker == 0 ? tr("UI thread") : tr("worker %1").arg(worker);
}

QString Wording::source(Source source)
{
    return pick(std::array{QT_TR_NOOP("event"), QT_TR_NOOP("posted callback"),
                           QT_TR_NOOP("result or progress"), QT_TR_NOOP("socket ready"),
                           QT_TR_NOOP("timer"), QT_TR_NOOP("handler")},
                source);
}

QString Wording::kind(StallKind kind)
{
    return kind == StallKind::LongHandler ? tr("long handler") : tr("flood of events");
}

QString Wording::state(const JobRecord &job)
{
    if (job.stage == Stage::Done)
        return pick(
            std::array{QT_TR_NOOP("succeeded"), QT_TR_NOOP("failed"), QT_TR_NOOP("cancelled")},
            job.outcome);
    return pick(std::array{QT_TR_NOOP("delayed"), QT_TR_NOOP("queued"), QT_TR_NOOP("in line"),
                           QT_TR_NOOP("running"), QT_TR_NOOP("finished"), "",
                           QT_TR_NOOP("refused")},
                job.stage);
}

QString Wording::blame(const Blame &blame)
{
    const QString time = duration(blame.time);
    const QString victim = QString::fromStdString(blame.victim);
    const QString culprit = QString::fromStdString(blame.culprit);
    switch (blame.kind) {
    case Blame::Kind::Nothing:
        break;
    case Blame::Kind::Prompt:
        return tr("%1 waited only %2.").arg(victim, time);
    case Blame::Kind::Behind:
        return tr("%1 waited %2 behind %3.").arg(victim, time, culprit);
    case Blame::Kind::ForWorker:
        return tr("%1 waited %2 for a free worker, behind %3.").arg(victim, time, culprit);
    case Blame::Kind::InQueue:
        return tr("%1 waited %2 for its turn; no single job was to blame.").arg(victim, time);
    case Blame::Kind::Froze:
        return tr("%1 froze the UI thread for %2.").arg(culprit, time);
    case Blame::Kind::Flooded:
        return tr("A flood of short events froze the UI thread for %2, mostly %1.")
            .arg(culprit, time);
    }
    return {};
}

QString Wording::status(const Trace &trace)
{
    if (const std::optional<Stall> stall = trace.stallUnderWay()) {
        const QString culprit = QString::fromStdString(stall->culprit);
        return (stall->kind == StallKind::Flood ? tr("FROZEN %1 · flood of %2")
                                                : tr("FROZEN %1 · %2"))
            .arg(duration(stall->duration()), culprit);
    }
    if (trace.isFinished())
        return tr("Recording of %1").arg(duration(trace.end() - trace.totals().start));
    const std::size_t jobs = trace.activeJobs().size();
    const QString underWay = jobs == 1 ? tr("1 job under way") : tr("%1 jobs under way").arg(jobs);
    if (trace.isPaused())
        return jobs == 0 ? tr("PAUSED") : tr("PAUSED · %1").arg(underWay);
    return jobs == 0 ? tr("Responsive") : tr("Responsive · %1").arg(underWay);
}

QString Wording::toolTip(const QString &text)
{
    // Left to wrap, a short text makes a narrow column.
    const QString style = text.size() < 90 ? "pre" : "pre-wrap";
    return text.isEmpty() ? text
                          : "<p style='white-space:" + style + "'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace loopscope
