#pragma once

#include "work_queue.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

namespace loopscope::detail {

/// Submitters who were refused and want to hear when there is room. Any thread.
class Waitlist {
public:
    void add(Queue queue, Callback &&callback)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiters.push_back({queue, std::move(callback)});
        m_empty = false;
    }

    bool anyHasRoom(const auto &hasRoom) const
    {
        if (m_empty)
            return false;
        const std::scoped_lock lock(m_mutex);
        return std::ranges::any_of(m_waiters, hasRoom, &Waiter::queue);
    }

    /// Appends those who have room now to `queue`.
    void release(const auto &hasRoom, WorkQueue &queue)
    {
        if (m_empty)
            return;
        const std::scoped_lock lock(m_mutex);
        for (Waiter &waiter : std::exchange(m_waiters, {})) {
            if (hasRoom(waiter.queue))
                queue.push(std::move(waiter.callback));
            else
                m_waiters.push_back(std::move(waiter));
        }
        m_empty = m_waiters.empty();
    }

private:
    struct Waiter {
        Queue queue;
        Callback callback;
    };

    mutable std::mutex m_mutex;
    std::vector<Waiter> m_waiters;
    std::atomic<bool> m_empty = true;
};

} // namespace loopscope::detail
