#pragma once

#include <loopscope/driver.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <unordered_set>

namespace loopscope {

/// Gives the loop a thread to itself, on Linux: call `Loop::run()`.
class EpollDriver : public Driver {
public:
    EpollDriver();
    ~EpollDriver() override;

    void wake() override;
    void setDeadline(std::optional<TimePoint> deadline) override { m_deadline = deadline; }
    void setInterest(int descriptor, Interest interest) override;
    void poll() override { sleep(0); }
    bool wait() override;

protected:
    std::optional<TimePoint> deadline() const { return m_deadline; }
    /// Waits up to `milliseconds`, or for good if negative. True if woken or something is ready.
    bool sleep(int milliseconds);

private:
    enum class State : std::uint8_t { Awake, Asleep, Woken };

    void report(int descriptor, std::uint32_t events);

    int m_epoll;
    int m_wakeEvent;
    std::atomic<State> m_state = State::Awake;
    std::optional<TimePoint> m_deadline;
    std::unordered_set<int> m_registered;
    std::map<int, Interest> m_alwaysReady; // regular files, which epoll refuses
};

} // namespace loopscope
