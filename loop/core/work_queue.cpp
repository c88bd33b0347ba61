#include "work_queue.h"

namespace loopscope::detail {

WorkQueue::WorkQueue()
    : m_first(std::make_unique<Block>()), m_last(m_first.get()), m_front(m_first->slots.data()),
      m_roundEnd(m_front), m_back(m_front)
{
}

WorkQueue::~WorkQueue()
{
    while (!isEmpty())
        fireNext([](Work &) {});
    while (m_spare) // one by one: a long chain of destructors would overflow the stack
        m_spare = std::move(m_spare->next);
}

void WorkQueue::swap(WorkQueue &other) noexcept
{
    std::swap(m_first, other.m_first);
    std::swap(m_last, other.m_last);
    std::swap(m_spare, other.m_spare);
    std::swap(m_front, other.m_front);
    std::swap(m_roundEnd, other.m_roundEnd);
    std::swap(m_back, other.m_back);
}

void WorkQueue::addBlock() noexcept
{
    m_last->next = m_spare ? std::move(m_spare) : std::make_unique_for_overwrite<Block>();
    m_last = m_last->next.get();
    m_spare = std::move(m_last->next);
    m_back = m_last->slots.data();
}

void WorkQueue::retireBlock()
{
    std::unique_ptr<Block> emptied = std::exchange(m_first, std::move(m_first->next));
    emptied->next = std::move(m_spare);
    m_spare = std::move(emptied);
    m_front = m_first->slots.data();
}

} // namespace loopscope::detail
