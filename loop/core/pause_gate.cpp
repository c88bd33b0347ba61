#include "pause_gate.h"

#include <algorithm>

namespace loopscope::detail {

namespace {

constexpr std::size_t pausesKept = 256;

} // namespace

Duration PauseGate::Pause::totalBy(TimePoint time) const
{
    return earlier + (std::clamp(time, start, end) - start);
}

void PauseGate::setPaused(bool paused)
{
    const std::scoped_lock lock(m_mutex);
    if (paused == m_paused)
        return;
    const TimePoint now = m_driver.now();
    if (!paused)
        m_recent.back().end = now;
    else if (m_recent.empty())
        m_recent.push_back({now, TimePoint::max(), {}});
    else
        m_recent.push_back({now, TimePoint::max(), m_recent.back().totalBy(now)});
    if (m_recent.size() > pausesKept)
        m_recent.pop_front();
    m_everPaused = true;
    m_steps = 0;
    m_paused = paused;
    if (m_observer)
        m_observer->pauseChanged(paused, now);
    m_driver.wake();
}

void PauseGate::step()
{
    if (!isPaused())
        return;
    ++m_steps;
    m_driver.wake();
}

bool PauseGate::takeStep()
{
    int steps = m_steps;
    while (steps > 0 && !m_steps.compare_exchange_weak(steps, steps - 1)) {
    }
    return steps > 0;
}

Duration PauseGate::lookUp(TimePoint time) const
{
    const std::scoped_lock lock(m_mutex);
    auto pause = m_recent.rbegin();
    while (pause->start > time && std::next(pause) != m_recent.rend())
        ++pause;
    return pause->totalBy(time);
}

} // namespace loopscope::detail
