#pragma once

#include <loopscope/clock.h>

#include <functional>
#include <optional>
#include <thread>

namespace loopscope {

/// Hears Ctrl+C and `kill` on a thread of its own, so that they work while the main thread is
/// blocked. One per process.
class Interrupt {
public:
    /// `onSignal` runs on that thread. If `timeout` passes first, it is called with 0.
    explicit Interrupt(std::function<void(int signal)> onSignal,
                       std::optional<Duration> timeout = {});
    Interrupt(const Interrupt &) = delete;
    Interrupt &operator=(const Interrupt &) = delete;
    ~Interrupt();

private:
    std::jthread m_thread;
};

} // namespace loopscope
