#include "blame.h"

#include <algorithm>
#include <map>

namespace loopscope {

namespace {

// Shorter waits are the ordinary cost of going through a queue.
constexpr Duration noticeableWait = std::chrono::milliseconds(10);

Duration overlap(TimePoint start, TimePoint end, TimePoint otherStart, TimePoint otherEnd)
{
    return std::max(std::min(end, otherEnd) - std::max(start, otherStart), Duration{});
}

// How much of `other` fell in the job's waits: in the window system, to start, and for delivery.
Duration waitedDuring(const JobRecord &job, const auto &other)
{
    return overlap(job.asked, job.dispatched, other.start, other.end) +
           overlap(job.due, job.started, other.start, other.end) +
           overlap(job.finished, job.delivered, other.start, other.end);
}

std::optional<JobId> ifMovable(const Trace &trace, JobId id)
{
    const JobRecord *job = trace.find(id);
    if (job && job->mode == Mode::Sync && trace.program().empty())
        return id;
    return std::nullopt;
}

Blame explainWait(const Trace &trace, const JobRecord &job)
{
    Blame blame{.kind = Blame::Kind::Prompt, .time = job.waited, .victim = trace.nameOf(job.id)};
    if (job.waited < noticeableWait)
        return blame;

    // A culprit has to account for a good part of the wait, and more than any other.
    blame.kind = Blame::Kind::InQueue;
    Duration longest = job.waited / 4;
    const auto suspect = [&](Blame::Kind kind, const auto &interval, const auto &name) {
        const Duration shared = waitedDuring(job, interval);
        if (shared <= longest || interval.job == job.id || name().empty())
            return;
        longest = shared;
        blame.kind = kind;
        blame.culprit = name();
        blame.movable = ifMovable(trace, interval.job);
    };
    for (const Stall &stall : trace.stalls())
        suspect(Blame::Kind::Behind, stall, [&] { return stall.culprit; });
    for (const Span &span : trace.spans()) {
        if (span.worker == 0)
            suspect(Blame::Kind::Behind, span, [&] { return trace.nameOf(span.job); });
    }
    if (blame.kind == Blame::Kind::Behind || job.mode != Mode::Worker)
        return blame;
    for (const Span &span : trace.spans()) {
        if (span.worker == job.worker && span.end <= job.started)
            suspect(Blame::Kind::ForWorker, span, [&] { return trace.nameOf(span.job); });
    }
    return blame;
}

// The job that waited longest during the stall, or else the stall itself.
Blame explainStall(const Trace &trace, const Stall &stall)
{
    const JobRecord *victim = nullptr;
    Duration longest = noticeableWait;
    for (const JobRecord &job : trace.jobs()) {
        if (const Duration shared = std::min(job.waited, waitedDuring(job, stall));
            shared > longest && job.id != stall.job) {
            longest = shared;
            victim = &job;
        }
    }
    if (victim)
        return explainWait(trace, *victim);
    return {.kind = stall.kind == StallKind::Flood ? Blame::Kind::Flooded : Blame::Kind::Froze,
            .time = stall.duration(),
            .culprit = stall.culprit,
            .movable = ifMovable(trace, stall.job)};
}

} // namespace

Blame findBlame(const Trace &trace, std::optional<JobId> job)
{
    const auto &stalls = trace.stalls();
    if (const JobRecord *chosen = job ? trace.find(*job) : nullptr;
        chosen && chosen->stage == Stage::Done) {
        const auto caused = std::ranges::find(stalls, chosen->id, &Stall::job);
        if (caused != stalls.end() && caused->duration() > chosen->waited)
            return explainStall(trace, *caused);
        return explainWait(trace, *chosen);
    }

    const auto &jobs = trace.jobs();
    const auto late = std::find_if(jobs.rbegin(), jobs.rend(), [](const JobRecord &candidate) {
        return candidate.waited >= stallThreshold && candidate.stage == Stage::Done;
    });
    if (late != jobs.rend() && (stalls.empty() || late->asked > stalls.back().end))
        return explainWait(trace, *late);
    return stalls.empty() ? Blame{} : explainStall(trace, stalls.back());
}

std::vector<Culprit> rankCulprits(const Trace &trace)
{
    std::map<std::string, Culprit> byName;
    for (const Stall &stall : trace.stalls()) {
        const JobRecord *job = trace.find(stall.job);
        Culprit &culprit = byName[job ? job->key : stall.culprit];
        ++culprit.stalls;
        culprit.total += stall.duration();
        if (stall.duration() > culprit.worst) {
            culprit.worst = stall.duration();
            culprit.kind = stall.kind;
        }
    }
    std::vector<Culprit> ranked;
    for (auto &[name, culprit] : byName) {
        culprit.name = name;
        ranked.push_back(std::move(culprit));
    }
    std::ranges::sort(ranked, {}, [](const Culprit &each) {
        return std::pair(-each.total, std::string_view(each.name));
    });
    return ranked;
}

} // namespace loopscope
