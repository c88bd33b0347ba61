#include "viewport.h"

#include <algorithm>

namespace loopscope {

namespace {

constexpr Duration shortest = std::chrono::microseconds(100);
constexpr Duration longest = std::chrono::hours(24 * 365);
constexpr int marginDivisor = 40; // keeps the latest bar off the edge

Duration scaled(Duration time, double factor)
{
    return std::chrono::duration_cast<Duration>(time * factor);
}

} // namespace

TimeRange Viewport::range(const Trace &trace) const
{
    const TimePoint end = std::max(m_end.value_or(trace.end() + m_length / marginDivisor),
                                   trace.totals().start + m_length);
    return {end - m_length, end};
}

void Viewport::fit(const Trace &trace)
{
    m_length = std::clamp(scaled(trace.end() - trace.totals().start, 1.05), shortest, longest);
    follow();
}

void Viewport::zoom(const Trace &trace, double factor, double anchor)
{
    const TimeRange before = range(trace);
    m_length = std::clamp(scaled(m_length, factor), shortest, longest);
    if (!isFollowing() || !trace.isMoving())
        moveTo(trace,
               before.start + scaled(before.length(), anchor) + scaled(m_length, 1 - anchor));
}

void Viewport::pan(const Trace &trace, double share)
{
    moveTo(trace, range(trace).end + scaled(m_length, share));
}

void Viewport::reveal(const Trace &trace, const JobRecord &job)
{
    const TimeRange shown = range(trace);
    const TimePoint last = job.hasEnded() ? std::max(job.asked, job.delivered) : trace.end();
    if (last < shown.start || job.asked > shown.end)
        moveTo(trace, job.asked + m_length * 3 / 4);
}

// Reaching the present is a way to follow it again.
void Viewport::moveTo(const Trace &trace, TimePoint end)
{
    follow();
    if (end = std::max(end, trace.totals().start + m_length); end < range(trace).end)
        m_end = end;
}

} // namespace loopscope
