#include "watch_gate.h"

#include "app/watch/watched_program.h"
#include "loop/vocabulary/wording.h"

#include <algorithm>

namespace loopscope {

namespace {

struct Words {
    Q_DECLARE_TR_FUNCTIONS(WatchGate)
};

QString exactly(Duration time)
{
    return QString::number(toMilliseconds(time), 'f', 1);
}

QString whole(Duration limit)
{
    return QString::number(limit / std::chrono::milliseconds(1));
}

QString stallFailure(Duration limit, const History &run)
{
    if (run.totals.worstStall <= limit)
        return {};
    return Words::tr("A stall of %1 ms is over the limit of %2 ms.")
        .arg(exactly(run.totals.worstStall), whole(limit));
}

QString gapFailure(const History &run)
{
    if (run.gaps.empty())
        return {};
    return Words::tr("Part of the run was not watched, and may have held a stall: %1.")
        .arg(QString::fromStdString(run.gaps.begin()->reason));
}

QString startupFailure(Duration limit, const History &run)
{
    const auto longest = std::max_element(
        run.startups.begin(), run.startups.end(),
        [](const Stall &one, const Stall &other) { return one.duration() < other.duration(); });
    if (longest == run.startups.end() || longest->duration() <= limit)
        return {};
    return Words::tr("%1 took %2 ms to start, over the limit of %3 ms for start-up.")
        .arg(QString::fromStdString(longest->program), exactly(longest->duration()), whole(limit));
}

QString killFailure(const Findings::Kill &kill)
{
    return (kill.wasStarting ? Words::tr("%1 was killed after %2 ms in which it did not start.")
                             : Words::tr("%1 was killed after %2 ms in one stall."))
        .arg(kill.program, whole(kill.after));
}

} // namespace

WatchLimits watchLimits(const CommandLine &line)
{
    WatchLimits limits{.killStalled = line.killStalled};
    for (const std::optional<Duration> &limit : {line.maxStall, line.killStalled})
        limits.threshold = std::min(limits.threshold, limit.value_or(stallThreshold));
    limits.threshold = std::max(limits.threshold, probe::SharedState::shortestPass);
    if (line.killStalled)
        limits.killStarting = std::max(*line.killStalled, line.maxStartup.value_or(Duration{}));
    return limits;
}

QStringList failuresOf(const CommandLine &line, const WatchedProgram &program, const History &run)
{
    QStringList failures;
    if (const std::optional<Findings::Kill> kill = program.findings().killed)
        failures << killFailure(*kill);
    if (!program.problem().isEmpty())
        return failures << program.problem();
    if (line.maxStall)
        failures << stallFailure(*line.maxStall, run) << gapFailure(run);
    if (line.maxStartup)
        failures << startupFailure(*line.maxStartup, run);
    failures.removeAll(QString());
    return failures;
}

} // namespace loopscope
