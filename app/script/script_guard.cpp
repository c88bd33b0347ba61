#include "script_guard.h"

#include <algorithm>
#include <utility>

namespace loopscope {

namespace {

constexpr Duration tick = std::chrono::milliseconds(10);

} // namespace

ScriptGuard::ScriptGuard(const ScriptLimits &limits, std::function<void()> onTick,
                         std::function<void()> onAlarm)
    : m_limits(limits),
      m_deadline(limits.wholeRun ? Clock::now() + *limits.wholeRun : TimePoint::max()),
      m_onTick(std::move(onTick)),
      m_thread([this, onAlarm = std::move(onAlarm)](const std::stop_token &ending) {
          m_alarm = waitForAlarm(ending);
          if (m_alarm != Alarm::None)
              onAlarm();
      })
{
}

void ScriptGuard::stop()
{
    const std::scoped_lock lock(m_mutex);
    m_stopAsked = true;
    m_changed.notify_one();
}

void ScriptGuard::setHeldSince(std::optional<TimePoint> time)
{
    const std::scoped_lock lock(m_mutex);
    m_heldSince = time;
    if (std::exchange(m_isParked, false))
        m_changed.notify_one();
}

// An idle script costs no wake-ups, and a busy one a wake-up for each tick, not each callback.
ScriptGuard::Alarm ScriptGuard::waitForAlarm(const std::stop_token &ending)
{
    std::unique_lock lock(m_mutex);
    while (!ending.stop_requested()) {
        m_changed.wait_until(lock, ending, std::min(Clock::now() + tick, m_deadline),
                             [this] { return m_stopAsked; });
        const TimePoint now = Clock::now();
        m_heldAtAlarm = now - m_heldSince.value_or(now);
        if (m_stopAsked)
            return Alarm::Stop;
        if (now >= m_deadline)
            return Alarm::WholeRun;
        if (m_heldAtAlarm.load() > m_limits.hold)
            return Alarm::Hold;

        if (m_heldSince) {
            m_onTick();
        } else {
            m_isParked = true;
            m_changed.wait_until(lock, ending, m_deadline,
                                 [this] { return !m_isParked || m_stopAsked; });
        }
    }
    return Alarm::None;
}

} // namespace loopscope
