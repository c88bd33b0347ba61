#pragma once

#include "loop/core/spin_lock.h"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace loopscope::detail {

/// Something for a worker to do.
class Errand {
public:
    /// Workers are numbered from 1.
    virtual void runOnWorker(int worker) noexcept = 0;
    /// Whether it was cancelled in the queue, so that running it would do nothing. Any thread.
    virtual bool isWithdrawn() const = 0;

protected:
    ~Errand() = default;
};

/// A fixed set of threads that run errands in order, except that lengthy ones leave a worker free.
class WorkerPool {
public:
    explicit WorkerPool(int workers);
    WorkerPool(const WorkerPool &) = delete;
    WorkerPool &operator=(const WorkerPool &) = delete;
    ~WorkerPool() { join(); }

    /// False once the pool has been joined.
    bool submit(std::shared_ptr<Errand> errand, bool lengthy);
    /// Runs what is queued, then ends the threads.
    void join();

private:
    struct Entry {
        std::shared_ptr<Errand> errand;
        std::uint64_t serial;
    };

    void work(int worker);
    std::deque<Entry> *nextQueue();
    void awaitWork(std::unique_lock<SpinLock> &lock);
    void wakeOneIfNeeded(std::unique_lock<SpinLock> &lock);
    void dropWithdrawn();

    SpinLock m_lock;
    std::condition_variable_any m_wakeUp;
    std::deque<Entry> m_brief;
    std::deque<Entry> m_lengthy;
    std::atomic<std::uint64_t> m_submitted = 0;
    std::size_t m_sweepAt = 0;
    int m_lengthyVacancies;
    int m_sleeping = 0;
    bool m_spinning = false;
    bool m_waking = false;
    bool m_joining = false;
    std::vector<std::jthread> m_threads;
};

} // namespace loopscope::detail
