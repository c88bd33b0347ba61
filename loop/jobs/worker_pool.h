#pragma once

#include "loop/core/spin_lock.h"

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace loopscope::detail {

/// Something for a worker to do.
class PoolTask {
public:
    /// Workers are numbered from 1. `self` is the pool's reference: passing it on with the result
    /// lets the task be freed on the thread that allocated it, which is much the cheaper.
    virtual void runOnWorker(std::shared_ptr<PoolTask> self, int worker) noexcept = 0;
    /// Whether it was cancelled in the queue, so that running it would do nothing. Any thread.
    virtual bool isWithdrawn() const = 0;

protected:
    ~PoolTask() = default;
};

/// A fixed set of threads that run tasks in order, except that lengthy ones leave a worker free.
class WorkerPool {
public:
    explicit WorkerPool(int workers);
    WorkerPool(const WorkerPool &) = delete;
    WorkerPool &operator=(const WorkerPool &) = delete;
    ~WorkerPool() { join(); }

    void submit(std::shared_ptr<PoolTask> task, bool lengthy);
    /// Runs what is queued, then ends the threads.
    void join();

private:
    struct Entry {
        std::shared_ptr<PoolTask> task;
        std::uint64_t serial;
    };

    void work(int worker);
    std::deque<Entry> *nextQueue();
    void unlockAndWakeOne(std::unique_lock<SpinLock> &lock);
    void dropWithdrawn();

    SpinLock m_lock; // with a mutex, workers that met at the queue would put each other to sleep
    std::condition_variable_any m_wakeUp;
    std::deque<Entry> m_brief;
    std::deque<Entry> m_lengthy;
    std::uint64_t m_submitted = 0;
    std::size_t m_sweepAt = 0;
    int m_lengthyVacancies;
    int m_sleeping = 0;
    bool m_waking = false;
    bool m_joining = false;
    std::vector<std::jthread> m_threads;
};

} // namespace loopscope::detail
