#include "timer_queue.h"

namespace loopscope::detail {

namespace {

constexpr std::size_t lookAhead = 8;

constexpr auto firesLater = [](const auto &a, const auto &b) {
    return a.deadline != b.deadline ? a.deadline > b.deadline : a.id.serial > b.id.serial;
};

} // namespace

TimerId TimerQueue::add(TimePoint deadline, Duration interval, Callback &&callback,
                        const std::shared_ptr<Owner> &owner)
{
    // Sweeping once dead entries outnumber live ones keeps memory flat at a constant mean cost.
    if (m_sorted.size() + m_heap.size() + m_unsorted.size() > 2 * size() + 64)
        dropCancelled();
    if (m_freeSlots.empty()) {
        m_freeSlots.push_back(static_cast<std::uint32_t>(m_slots.size()));
        m_slots.emplace_back();
    }
    const TimerId id{++m_lastSerial, m_freeSlots.back()};
    m_freeSlots.pop_back();
    Slot &slot = m_slots[id.slot];
    slot.serial = id.serial;
    slot.interval = interval;
    slot.work.callback = std::move(callback);
    slot.work.owner = owner;
    m_unsorted.emplace_back(deadline, id);
    return id;
}

bool TimerQueue::cancel(TimerId timer)
{
    if (timer.serial == 0 || timer.slot >= m_slots.size() || !isLive(timer))
        return false;
    // Destroyed last, because the destructors of its captures may call back in.
    const Work cancelled = std::move(m_slots[timer.slot].work);
    release(timer.slot);
    return true;
}

void TimerQueue::clear()
{
    for (std::uint32_t slot = 0; slot < m_slots.size(); ++slot)
        cancel({m_slots[slot].serial, slot});
}

std::optional<TimePoint> TimerQueue::nextDeadline()
{
    const Entry *entry = first();
    return entry ? std::optional(entry->deadline) : std::nullopt;
}

void TimerQueue::snapshot(TimePoint now)
{
    m_roundTime = now;
    m_roundSerial = m_lastSerial;
}

bool TimerQueue::hasDue()
{
    const Entry *entry = first();
    return entry && entry->deadline <= m_roundTime && entry->id.serial <= m_roundSerial;
}

const TimerQueue::Entry *TimerQueue::first()
{
    if (size() == 0) {
        m_sorted.clear();
        m_heap.clear();
        m_unsorted.clear();
    }
    if (!m_unsorted.empty())
        orderNewcomers();
    while (!m_heap.empty() || !m_sorted.empty()) {
        if (const Entry &entry = heapIsFirst() ? m_heap.front() : m_sorted.back(); isLive(entry.id))
            return &entry;
        pop();
    }
    return nullptr;
}

void TimerQueue::orderNewcomers()
{
    std::erase_if(m_unsorted, [this](const Entry &entry) { return !isLive(entry.id); });
    if (m_unsorted.size() > m_sorted.size()) {
        m_sorted.insert(m_sorted.end(), m_unsorted.begin(), m_unsorted.end());
        std::ranges::sort(m_sorted, firesLater);
    } else {
        for (const Entry &entry : m_unsorted) {
            m_heap.push_back(entry);
            std::ranges::push_heap(m_heap, firesLater);
        }
    }
    m_unsorted.clear();
}

bool TimerQueue::heapIsFirst() const
{
    return m_sorted.empty() || (!m_heap.empty() && firesLater(m_sorted.back(), m_heap.front()));
}

TimerQueue::Entry TimerQueue::pop()
{
    std::vector<Entry> &from = heapIsFirst() ? m_heap : m_sorted;
    if (&from == &m_heap)
        std::ranges::pop_heap(m_heap, firesLater);
    else if (from.size() > lookAhead) // slots lie in no order, so fetch them early
        __builtin_prefetch(&m_slots[from[from.size() - lookAhead].id.slot]);
    const Entry entry = from.back();
    from.pop_back();
    return entry;
}

void TimerQueue::release(std::uint32_t slot)
{
    m_slots[slot].serial = 0;
    m_freeSlots.push_back(slot);
}

void TimerQueue::rearm(Entry entry, Work &&work, TimePoint now)
{
    Slot &slot = m_slots[entry.id.slot];
    slot.work = std::move(work);
    const Duration sinceLastBeat = (now - entry.deadline) % slot.interval;
    m_unsorted.emplace_back(deadlineAfter(now, slot.interval - sinceLastBeat), entry.id);
}

void TimerQueue::dropCancelled()
{
    const auto isCancelled = [this](const Entry &entry) { return !isLive(entry.id); };
    std::erase_if(m_unsorted, isCancelled);
    std::erase_if(m_sorted, isCancelled);
    std::erase_if(m_heap, isCancelled);
    std::ranges::make_heap(m_heap, firesLater);
}

} // namespace loopscope::detail
