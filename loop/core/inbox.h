#pragma once

#include "spin_lock.h"
#include "work_queue.h"

#include <loopscope/driver.h>

#include <atomic>
#include <mutex>

namespace loopscope::detail {

/// Work from other threads: their posts, and the completion queue. Any thread.
/// It has cache lines of its own, so that senders do not slow the loop's private state.
class alignas(64) Inbox {
public:
    Inbox(Driver &driver, std::size_t postLimit) : m_driver(driver), m_postLimit(postLimit) {}

    Admission<> post(Callback &&callback);
    /// Never refused.
    void complete(Work &&work);
    void refusePosts();

    bool isEmpty() const { return m_empty.load(std::memory_order_acquire); }
    /// Gives everything in exchange for an empty queue. Loop's thread.
    void moveTo(WorkQueue &empty);

private:
    void wakeIfFirst(std::unique_lock<SpinLock> &lock);

    Driver &m_driver;
    const std::size_t m_postLimit;

    SpinLock m_lock;
    WorkQueue m_work;
    std::size_t m_posts = 0;
    bool m_refusing = false;
    std::atomic<bool> m_empty = true;
};

} // namespace loopscope::detail
