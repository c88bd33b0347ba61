#include "pause_gate.h"

#include <algorithm>

namespace loopscope::detail {

void PauseGate::setPaused(bool paused)
{
    const std::scoped_lock lock(m_mutex);
    if (paused == m_paused)
        return;
    const TimePoint now = m_driver.now();
    if (paused)
        m_since = now;
    else
        m_earlier += now - m_since;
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

Duration PauseGate::pausedBy(TimePoint now) const
{
    if (!m_everPaused)
        return {};
    const std::scoped_lock lock(m_mutex);
    return m_paused ? m_earlier + std::max(now - m_since, Duration{}) : m_earlier;
}

} // namespace loopscope::detail
