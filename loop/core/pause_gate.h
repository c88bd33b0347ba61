#pragma once

#include <loopscope/driver.h>
#include <loopscope/observer.h>

#include <atomic>
#include <deque>
#include <mutex>

namespace loopscope::detail {

/// Pause and step, and the tally of paused time that waiting times leave out. Any thread.
class PauseGate {
public:
    PauseGate(Driver &driver, Observer *observer) : m_driver(driver), m_observer(observer) {}

    void setPaused(bool paused);
    void step();
    /// Steps with nothing to run are not saved up.
    void forgetSteps() { m_steps = 0; }

    bool isPaused() const { return m_paused.load(std::memory_order_relaxed); }
    bool isOpen() const { return !isPaused() || m_steps > 0; }
    /// Lets one callback through, using up a step if paused.
    bool pass() { return !isPaused() || takeStep(); }

    /// All the time spent paused up to `time`, which may lie a few hundred pauses back.
    Duration pausedBy(TimePoint time) const { return m_everPaused ? lookUp(time) : Duration{}; }

private:
    struct Pause {
        TimePoint start;
        TimePoint end;    // the end of time while it lasts
        Duration earlier; // the length of all pauses before it

        Duration totalBy(TimePoint time) const;
    };

    bool takeStep();
    Duration lookUp(TimePoint time) const;

    Driver &m_driver;
    Observer *m_observer;
    std::atomic<bool> m_paused = false;
    std::atomic<bool> m_everPaused = false;
    std::atomic<int> m_steps = 0;

    mutable std::mutex m_mutex;
    std::deque<Pause> m_recent;
};

} // namespace loopscope::detail
