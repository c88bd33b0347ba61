#pragma once

#include <atomic>
#include <thread>

namespace loopscope::detail {

/// For sections of a few instructions, where a mutex's sleep would cost more than the wait.
class SpinLock {
public:
    void lock()
    {
        while (m_held.exchange(true, std::memory_order_acquire))
            awaitRelease();
    }

    void unlock() { m_held.store(false, std::memory_order_release); }

private:
    // A holder that is running lets go in a moment, and on a busy machine a yield can cost
    // milliseconds. Only one that has been preempted needs the processor.
    void awaitRelease() const
    {
        constexpr int looksBeforeYielding = 1000;
        for (int looks = 0; m_held.load(std::memory_order_relaxed); ++looks) {
            if (looks == looksBeforeYielding) {
                std::this_thread::yield();
                return;
            }
        }
    }

    std::atomic<bool> m_held = false;
};

} // namespace loopscope::detail
