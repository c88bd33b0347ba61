#pragma once

#include "spin_lock.h"
#include "work_queue.h"

#include <loopscope/driver.h>

#include <atomic>
#include <mutex>

namespace loopscope::detail {

/// The completion queue: every job's progress and result, and what other threads post, in the one
/// order in which they came.
class Inbox {
public:
    Inbox(Driver &driver, std::size_t postLimit) : m_driver(driver), m_postLimit(postLimit) {}

    // Any thread.

    Admission<> post(Callback &&callback);
    /// Has no limit. False, with `work` untouched, once the inbox is closed.
    /// `onJoining` runs as the work takes its place, so the times that it reads are in queue order.
    bool add(Work &&work, const auto &onJoining)
    {
        std::unique_lock lock(m_lock);
        if (m_state == State::Closed)
            return false;
        onJoining();
        m_queue.push(std::move(work.callback), std::move(work.owner), work.source);
        unlockAndWake(lock);
        return true;
    }

    // Loop's thread.

    /// Fixes this round's share.
    void snapshot();
    bool hasReady() const { return m_share > 0 && m_queue.hasReady(); }
    void fireNext(const auto &run)
    {
        --m_share;
        m_queue.fireNext(run);
    }

    bool isEmpty() const { return !m_queue.hasReady() && !m_hasWaiting; }
    bool hasRoomForPosts() const;
    std::size_t posts() const;

    /// The first step of a shutdown. Only after it may `sleepWhileEmpty()` be called.
    void refusePosts();
    void sleepWhileEmpty() const { m_hasWaiting.wait(false); }
    void close();

private:
    enum class State : std::uint8_t { Open, RefusingPosts, Closed };

    void unlockAndWake(std::unique_lock<SpinLock> &lock);

    WorkQueue m_queue; // its waiting list is guarded by the lock
    int m_share = 0;

    alignas(64) mutable SpinLock m_lock;
    State m_state = State::Open;
    std::atomic<bool> m_hasWaiting = false;
    Driver &m_driver;
    const std::size_t m_postLimit;
};

} // namespace loopscope::detail
