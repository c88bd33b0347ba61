#pragma once

#include "script_limits.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace loopscope {

/// Keeps the time limits of a script from a thread of its own, since the UI thread may be stuck.
class ScriptGuard {
public:
    enum class Alarm : std::uint8_t { None, Stop, WholeRun, Hold };

    /// Both run on the guard's thread: `onTick` every 10 ms of a hold, and `onAlarm` once.
    ScriptGuard(const ScriptLimits &limits, std::function<void()> onTick,
                std::function<void()> onAlarm);

    /// While it lives, the script holds the UI thread.
    class Hold {
    public:
        explicit Hold(ScriptGuard &guard) : m_guard(guard) { guard.setHeldSince(Clock::now()); }
        Hold(const Hold &) = delete;
        Hold &operator=(const Hold &) = delete;
        ~Hold() { m_guard.setHeldSince({}); }

    private:
        ScriptGuard &m_guard;
    };

    // Any thread.
    void stop();
    Alarm alarm() const { return m_alarm; }
    /// How long the UI thread had been held when the alarm came.
    Duration heldAtAlarm() const { return m_heldAtAlarm; }

private:
    void setHeldSince(std::optional<TimePoint> time);
    Alarm waitForAlarm(const std::stop_token &ending);

    const ScriptLimits m_limits;
    const TimePoint m_deadline;
    const std::function<void()> m_onTick;
    std::atomic<Alarm> m_alarm = Alarm::None;
    std::atomic<Duration> m_heldAtAlarm{};

    std::mutex m_mutex; // guards the next three
    std::optional<TimePoint> m_heldSince;
    bool m_stopAsked = false;
    bool m_isParked = false;
    std::condition_variable_any m_changed;
    std::jthread m_thread;
};

} // namespace loopscope
