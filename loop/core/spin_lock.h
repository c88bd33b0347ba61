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
            std::this_thread::yield(); // perhaps to the holder
    }

    void unlock() { m_held.store(false, std::memory_order_release); }

private:
    std::atomic<bool> m_held = false;
};

} // namespace loopscope::detail
