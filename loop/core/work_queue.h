#pragma once

#include "scope_exit.h"
#include "work.h"

#include <utility>
#include <vector>

namespace loopscope::detail {

/// First in, first out, as two lists: one is being run while the other fills, and then they swap.
/// Both keep their memory, so a steady load allocates nothing.
class WorkQueue {
public:
    void push(Callback &&callback, std::shared_ptr<Owner> &&owner, Source source)
    {
        m_waiting.emplace_back(std::move(callback), std::move(owner), source);
        m_postsWaiting += source == Source::Post ? 1 : 0;
    }
    bool hasWaiting() const { return !m_waiting.empty(); }
    std::size_t postsWaiting() const { return m_postsWaiting; }

    /// Makes all that waits ready. Only once nothing is ready any more.
    void snapshot()
    {
        forgetFired();
        m_ready.swap(m_waiting);
        m_postsReady = std::exchange(m_postsWaiting, 0);
    }
    /// The part of `snapshot()` that takes time, for doing it before a lock is taken.
    void forgetFired()
    {
        m_ready.clear();
        m_next = 0;
    }
    /// Adds a post to the snapshot.
    void pushReady(Callback &&callback)
    {
        m_ready.emplace_back(std::move(callback), nullptr, Source::Post);
        ++m_postsReady;
    }
    bool hasReady() const { return m_next < m_ready.size(); }
    std::size_t postsReady() const { return m_postsReady; }
    /// Passes the first ready work to `run`, and removes it. Only if `hasReady()`.
    void fireNext(const auto &run)
    {
        Work &work = m_ready[m_next++];
        m_postsReady -= work.source == Source::Post ? 1 : 0;
        const ScopeExit release([&work] {
            work.callback.reset();
            work.owner.reset();
        });
        run(work);
    }

private:
    std::vector<Work> m_waiting;
    std::size_t m_postsWaiting = 0;

    // In the inbox, another thread fills the list above. Sharing a cache line would slow both.
    alignas(64) std::vector<Work> m_ready;
    std::size_t m_next = 0;
    std::size_t m_postsReady = 0;
};

} // namespace loopscope::detail
