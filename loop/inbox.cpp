#include "inbox.h"

#include <algorithm>
#include <iterator>

namespace loopscope::detail {

Admission<> Inbox::post(Callback &&callback)
{
    std::unique_lock lock(m_mutex);
    if (m_refusing)
        return Refusal::ShuttingDown;
    if (m_posts >= m_postLimit)
        return Refusal::QueueFull;
    ++m_posts;
    add({std::move(callback), nullptr, Source::Post}, lock);
    return {};
}

void Inbox::complete(Work &&work)
{
    std::unique_lock lock(m_mutex);
    add(std::move(work), lock);
}

void Inbox::add(Work &&work, std::unique_lock<std::mutex> &lock)
{
    m_work.push_back(std::move(work));
    if (m_work.size() > 1)
        return; // whoever added the first has woken the loop
    m_empty.store(false, std::memory_order_release);
    lock.unlock();
    m_driver.wake();
}

void Inbox::refusePosts()
{
    const std::scoped_lock lock(m_mutex);
    m_refusing = true;
}

void Inbox::moveTo(std::vector<Work> &round)
{
    if (isEmpty())
        return;
    {
        const std::scoped_lock lock(m_mutex);
        m_work.swap(m_taken);
        m_posts = 0;
        m_empty.store(true, std::memory_order_release);
    }
    if (round.empty())
        round.swap(m_taken);
    else
        std::ranges::move(m_taken, std::back_inserter(round));
    m_taken.clear();
}

} // namespace loopscope::detail
