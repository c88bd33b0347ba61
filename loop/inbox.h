#pragma once

#include "work.h"

#include <loopscope/driver.h>

#include <atomic>
#include <mutex>
#include <vector>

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
    /// Appends everything to `round`. Loop's thread.
    void moveTo(std::vector<Work> &round);

private:
    void add(Work &&work, std::unique_lock<std::mutex> &lock);

    Driver &m_driver;
    const std::size_t m_postLimit;
    std::vector<Work> m_taken; // kept for its capacity

    std::mutex m_mutex;
    std::vector<Work> m_work;
    std::size_t m_posts = 0;
    bool m_refusing = false;
    std::atomic<bool> m_empty = true;
};

} // namespace loopscope::detail
