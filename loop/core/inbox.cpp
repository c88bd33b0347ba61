#include "inbox.h"

namespace loopscope::detail {

Admission<> Inbox::post(Callback &&callback)
{
    std::unique_lock lock(m_lock);
    if (m_refusing)
        return Refusal::ShuttingDown;
    if (m_posts >= m_postLimit)
        return Refusal::QueueFull;
    ++m_posts;
    m_work.push(std::move(callback));
    wakeIfFirst(lock);
    return {};
}

void Inbox::complete(Work &&work)
{
    std::unique_lock lock(m_lock);
    m_work.push(std::move(work));
    wakeIfFirst(lock);
}

void Inbox::wakeIfFirst(std::unique_lock<SpinLock> &lock)
{
    if (!isEmpty())
        return; // whoever added the first has woken the loop
    m_empty.store(false, std::memory_order_release);
    lock.unlock();
    m_driver.wake();
}

void Inbox::refusePosts()
{
    const std::scoped_lock lock(m_lock);
    m_refusing = true;
}

void Inbox::moveTo(WorkQueue &empty)
{
    if (isEmpty())
        return;
    const std::scoped_lock lock(m_lock);
    m_work.swap(empty);
    m_posts = 0;
    m_empty.store(true, std::memory_order_release);
}

} // namespace loopscope::detail
