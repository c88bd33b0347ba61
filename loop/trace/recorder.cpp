#include "recorder.h"

#include <algorithm>

namespace loopscope {

void Totals::count(const Stall &stall)
{
    ++stalls;
    stalled += stall.duration();
    worstStall = std::max(worstStall, stall.duration());
    end = std::max(end, stall.end);
}

Recorder::Recorder(TimePoint start, std::size_t capacity) : m_capacity(capacity)
{
    resetTotals(start);
}

// A job is followed to its end or dropped whole: half of one would look stuck for ever.
void Recorder::jobChanged(const JobRecord &job)
{
    const std::scoped_lock lock(m_mutex);
    count(job);
    std::vector<JobRecord> &jobs = m_batch.jobs;
    if (const auto number = static_cast<std::uint64_t>(job.id); number >= m_nextNewJob) {
        m_nextNewJob = number + 1;
        if (jobs.size() < m_capacity)
            m_followed.emplace(job.id, jobs.size());
        else
            ++m_batch.totals.dropped;
    }
    const auto followed = m_followed.find(job.id);
    if (followed == m_followed.end())
        return;

    std::size_t &index = followed->second;
    if (index < jobs.size() && jobs[index].id == job.id) {
        jobs[index] = job;
    } else {
        index = jobs.size();
        jobs.push_back(job);
    }
    if (job.hasEnded())
        m_followed.erase(followed);
}

void Recorder::count(const JobRecord &job)
{
    Totals &totals = m_batch.totals;
    noteActivity(std::max({job.dispatched, job.started, job.finished, job.delivered}));
    if (job.stage == Stage::Refused) {
        ++totals.refused;
    } else if (job.stage == Stage::Done) {
        ++totals.jobs;
        totals.lastBlocked = job.blocked;
        totals.worstBlocked = std::max(totals.worstBlocked, job.blocked);
    }
}

void Recorder::callbacksRan(std::span<const Span> spans)
{
    const std::scoped_lock lock(m_mutex);
    for (const Span &span : spans) {
        if (span.worker == 0)
            m_batch.totals.blocked += span.end - span.start;
        noteActivity(span.end);
        append(m_batch.spans, span);
    }
}

void Recorder::loadChanged(const Load &load)
{
    const std::scoped_lock lock(m_mutex);
    if (std::exchange(m_batch.load, load) != load)
        m_changed = true;
}

void Recorder::pauseChanged(bool paused, TimePoint when)
{
    const std::scoped_lock lock(m_mutex);
    noteActivity(when);
    if (paused)
        m_pausedSince = when;
    else
        m_batch.totals.paused += when - std::max(m_pausedSince, m_batch.totals.start);
    // Never dropped, because the last one is also the state that views show.
    if (m_batch.pauses.size() >= m_capacity)
        m_batch.pauses.pop_back();
    m_batch.pauses.push_back({m_pausedSince, paused ? TimePoint{} : when});
}

void Recorder::stallContinues(const Stall &soFar)
{
    const std::scoped_lock lock(m_mutex);
    noteActivity(soFar.end);
    m_batch.stallUnderWay = soFar;
}

void Recorder::stallEnded(const Stall &stall)
{
    const std::scoped_lock lock(m_mutex);
    noteActivity(stall.end);
    m_batch.stallUnderWay.reset();
    m_batch.totals.count(stall);
    append(m_batch.stalls, stall);
}

std::optional<Records> Recorder::take()
{
    const std::scoped_lock lock(m_mutex);
    if (!std::exchange(m_changed, false))
        return std::nullopt;
    Records next{
        .stallUnderWay = m_batch.stallUnderWay, .totals = m_batch.totals, .load = m_batch.load};
    // The next batch is likely to be as large, and growing it would be paid for by the loop.
    next.jobs.reserve(m_batch.jobs.size());
    next.spans.reserve(m_batch.spans.size());
    return std::exchange(m_batch, std::move(next));
}

void Recorder::resetTotals(TimePoint start)
{
    const std::scoped_lock lock(m_mutex);
    m_batch.totals = {.start = start, .end = start};
    m_changed = true;
}

template <class T> void Recorder::append(std::vector<T> &list, const T &record)
{
    if (list.size() < m_capacity)
        list.push_back(record);
    else
        ++m_batch.totals.dropped;
}

void Recorder::noteActivity(TimePoint time)
{
    m_batch.totals.end = std::max(m_batch.totals.end, time);
    m_changed = true;
}

} // namespace loopscope
