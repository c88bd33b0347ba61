#include "format_1.h"

#include <algorithm>
#include <unordered_map>

namespace loopscope::traceformat {

namespace {

// A job's moments say when it reached each stage. What it had come to meanwhile was not kept.
std::vector<JobChange> changesOf(const JobRecord &job, TimePoint handedToPool)
{
    std::vector<JobChange> changes{
        {job.dispatched, job.due > job.dispatched ? Stage::Delayed : Stage::Queued}};
    const auto reach = [&](TimePoint time, Stage stage, int worker) {
        if (time != TimePoint{} && stage <= job.stage)
            changes.push_back({std::max(time, changes.back().time), stage, worker});
    };
    if (job.mode == Mode::Worker)
        reach(std::min(handedToPool, job.started == TimePoint{} ? handedToPool : job.started),
              Stage::AwaitingWorker, 0);
    reach(job.started, Stage::Running, job.mode == Mode::Worker ? job.worker : 0);
    reach(job.finished, Stage::Finished, job.worker);
    reach(job.delivered, Stage::Done, job.worker);
    changes.back() = {changes.back().time, job.stage,  job.worker,
                      job.blocked,         job.waited, job.progress};
    return changes;
}

void upgradeJobs(History &history)
{
    std::unordered_map<JobId, TimePoint> firstCallbacks;
    for (const Span &span : history.callbacks) {
        if (span.source != Source::Completion)
            firstCallbacks.emplace(span.job, span.start);
    }
    for (auto place = history.jobs.begin(); place != history.jobs.end(); ++place) {
        JobLife &job = history.jobs.edit(place);
        job.changes = changesOf(job, firstCallbacks[job.id]);
        history.origin = std::min(history.origin, job.asked); // it may have outlived a Clear
        if (job.due > job.dispatched) {
            const bool fired = firstCallbacks[job.id] != TimePoint{};
            history.pending.append(
                {.id = history.pending.size(),
                 .job = job.id,
                 .queued = job.dispatched,
                 .due = job.due,
                 .ended = fired ? firstCallbacks[job.id] : std::max(job.started, job.finished),
                 .ran = fired});
        }
    }
}

void turnJobsIntoPasses(History &history)
{
    for (const JobLife &job : history.jobs) {
        history.passes.append({job.started, job.finished,
                               job.note.empty() ? StallKind::LongHandler : StallKind::Flood,
                               std::make_shared<Cause>(Cause{.words = job.key})});
    }
    history.jobs = {};
    history.callbacks = {};
    history.totals.jobs = 0;
}

// Whatever the totals hold beyond the lists was forgotten.
void findForgotten(History &history)
{
    Totals kept;
    const auto count = [&](const auto &records) {
        for (const auto &record : records)
            kept.count(record);
    };
    count(history.callbacks);
    count(history.passes);
    count(history.stalls);
    for (const JobLife &job : history.jobs) {
        if (job.hasEnded())
            kept.count(job);
    }
    Totals &all = history.totals;
    all.worstWait = kept.worstWait;
    const auto rest = [](auto whole, auto part) { return whole - std::min(whole, part); };
    const auto unlessKept = [](Duration whole, Duration part) {
        return whole > part ? whole : Duration{};
    };
    history.forgotten = {.jobs = rest(all.jobs, kept.jobs),
                         .refused = rest(all.refused, kept.refused),
                         .stalls = rest(all.stalls, kept.stalls),
                         .blocked = rest(all.blocked, kept.blocked),
                         .worstBlocked = unlessKept(all.worstBlocked, kept.worstBlocked),
                         .stalled = rest(all.stalled, kept.stalled),
                         .worstStall = unlessKept(all.worstStall, kept.worstStall)};
    if (history.forgotten.jobs > 0 && !history.jobs.empty())
        history.keptSince = std::max(history.start, history.jobs.front().dispatched);
    if (history.forgotten.blocked > Duration{} && !history.callbacks.empty())
        history.keptSince = std::max(history.keptSince, history.callbacks.front().start);
}

} // namespace

void upgradeFormat1(History &history, const Load &load)
{
    history.start = history.keptSince = history.origin;
    const bool watched = !history.info.program.empty();
    watched ? turnJobsIntoPasses(history) : upgradeJobs(history);
    for (auto place = history.stalls.begin(); place != history.stalls.end(); ++place) {
        Stall &stall = history.stalls.edit(place);
        history.origin = std::min(history.origin, stall.start);
        stall.program = history.info.program;
        if (Cause &cause = stall.cause; watched)
            cause.job = Span::noJob;
        else if (cause.job != Span::noJob)
            cause = {.job = cause.job, .jobKey = cause.words.substr(0, cause.words.rfind('-'))};
    }
    if (!watched) {
        history.loads.append({history.origin, {.workers = load.workers, .limits = load.limits}});
        history.loads.append({history.end, load});
    }
    findForgotten(history);
}

} // namespace loopscope::traceformat
