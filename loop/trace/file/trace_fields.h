#pragma once

// The names in a saved trace. Writer and reader both walk these lists, so they cannot disagree.

#include "loop/trace/records.h"

#include <array>

namespace loopscope::traceformat {

constexpr int version = 1;

// In the order of their enums. Spelled out here because files depend on them.
constexpr auto namesOf(Mode /*unused*/)
{
    return std::array{"sync", "worker", "nonblocking"};
}
constexpr auto namesOf(Outcome /*unused*/)
{
    return std::array{"succeeded", "failed", "cancelled"};
}
constexpr auto namesOf(StallKind /*unused*/)
{
    return std::array{"handler", "flood"};
}
constexpr auto namesOf(Stage /*unused*/)
{
    return std::array{"delayed",  "queued", "awaiting-worker", "running",
                      "finished", "done",   "refused"};
}
constexpr auto namesOf(Source /*unused*/)
{
    return std::array{"event", "post", "completion", "descriptor", "timer", "pool"};
}

template <class T, class Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Wanted>;

void visitFields(MaybeConst<JobRecord> auto &job, auto &field)
{
    field("job", job.id);
    field("key", job.key);
    field("mode", job.mode);
    field("stage", job.stage);
    field("outcome", job.outcome);
    field("worker", job.worker);
    field("asked", job.asked);
    field("dispatched", job.dispatched);
    field("due", job.due);
    field("started", job.started);
    field("finished", job.finished);
    field("delivered", job.delivered);
    field("blocked", job.blocked);
    field("waited", job.waited);
    field("done", job.progress.done);
    field("total", job.progress.total);
    field("note", job.note);
}

void visitFields(MaybeConst<Span> auto &span, auto &field)
{
    field("job", span.job);
    field("worker", span.worker);
    field("source", span.source);
}

void visitFields(MaybeConst<Stall> auto &stall, auto &field)
{
    field("job", stall.job);
    field("kind", stall.kind);
    field("culprit", stall.culprit);
}

void visitFields(MaybeConst<Records> auto &records, auto &field)
{
    field("program", records.program);
    field("jobs", records.totals.jobs);
    field("refused", records.totals.refused);
    field("stalls", records.totals.stalls);
    field("dropped", records.totals.dropped);
    field("blocked", records.totals.blocked);
    field("last_blocked", records.totals.lastBlocked);
    field("worst_blocked", records.totals.worstBlocked);
    field("stalled", records.totals.stalled);
    field("worst_stall", records.totals.worstStall);
    field("paused", records.totals.paused);
    field("end", records.totals.end);
    field("live_jobs", records.load.jobs);
    field("live_timers", records.load.timers);
    field("live_watches", records.load.watches);
    field("workers", records.load.workers);
    field("job_limit", records.load.limits.jobs);
    field("post_limit", records.load.limits.posts);
    field("timer_limit", records.load.limits.timers);
}

} // namespace loopscope::traceformat
