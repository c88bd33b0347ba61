#include "worker_pool.h"

#include <algorithm>
#include <stdexcept>

namespace loopscope::detail {

WorkerPool::WorkerPool(int workers) : m_lengthyVacancies(std::max(1, workers - 1))
{
    if (workers < 1)
        throw std::invalid_argument("a loop needs at least one worker");
    try {
        for (int worker = 1; worker <= workers; ++worker)
            m_threads.emplace_back(&WorkerPool::work, this, worker);
    } catch (...) {
        join();
        throw;
    }
}

void WorkerPool::submit(std::shared_ptr<PoolTask> task, bool lengthy)
{
    std::unique_lock lock(m_lock);
    if (m_brief.size() + m_lengthy.size() > m_sweepAt)
        dropWithdrawn();
    (lengthy ? m_lengthy : m_brief).push_back({std::move(task), ++m_submitted});
    unlockAndWakeOne(lock);
}

void WorkerPool::join()
{
    {
        const std::scoped_lock lock(m_lock);
        m_joining = true;
    }
    m_wakeUp.notify_all();
    m_threads.clear();
}

void WorkerPool::work(int worker)
{
    std::unique_lock lock(m_lock);
    while (true) {
        std::deque<Entry> *queue = nextQueue();
        if (!queue) {
            if (m_joining)
                return;
            ++m_sleeping;
            m_wakeUp.wait(lock);
            --m_sleeping;
            m_waking = false;
            continue;
        }
        const int vacanciesTaken = queue == &m_lengthy ? 1 : 0;
        std::shared_ptr<PoolTask> task = std::move(queue->front().task);
        queue->pop_front();
        m_lengthyVacancies -= vacanciesTaken;
        unlockAndWakeOne(lock);

        PoolTask &next = *task;
        next.runOnWorker(std::move(task), worker);

        lock.lock();
        m_lengthyVacancies += vacanciesTaken;
    }
}

std::deque<WorkerPool::Entry> *WorkerPool::nextQueue()
{
    if (m_lengthy.empty() || m_lengthyVacancies == 0)
        return m_brief.empty() ? nullptr : &m_brief;
    if (m_brief.empty() || m_lengthy.front().serial < m_brief.front().serial)
        return &m_lengthy;
    return &m_brief;
}

// One worker on its way is enough: it wakes the next if it leaves work behind.
void WorkerPool::unlockAndWakeOne(std::unique_lock<SpinLock> &lock)
{
    const bool needed = m_sleeping > 0 && !m_waking && nextQueue();
    m_waking = m_waking || needed;
    lock.unlock();
    if (needed)
        m_wakeUp.notify_one();
}

// Keeps memory bounded while all workers are stuck and jobs keep being queued and cancelled.
void WorkerPool::dropWithdrawn()
{
    const auto isWithdrawn = [](const Entry &entry) { return entry.task->isWithdrawn(); };
    std::erase_if(m_brief, isWithdrawn);
    std::erase_if(m_lengthy, isWithdrawn);
    m_sweepAt = 2 * (m_brief.size() + m_lengthy.size()) + 1024;
}

} // namespace loopscope::detail
