#include "timer_queue.h"

namespace loopscope::detail {

namespace {

// Four children to a node make half the levels that two would, and lie side by side in the cache.
constexpr std::size_t children = 4;

constexpr std::size_t parentOf(std::size_t place)
{
    return (place - 1) / children;
}

// The place of a repeating timer while its callback runs.
constexpr std::uint32_t outOfHeap = ~std::uint32_t{0};

} // namespace

TimerId TimerQueue::add(TimePoint now, Duration delay, Duration interval, Work &&work)
{
    if (m_freeSlots.empty()) {
        m_freeSlots.push_back(static_cast<std::uint32_t>(m_timers.size()));
        m_timers.emplace_back();
        m_places.emplace_back();
    }
    const TimerId id{++m_lastSerial, m_freeSlots.back()};
    m_freeSlots.pop_back();
    if (work.owner)
        m_slotsByJob.emplace(work.job(), id.slot);
    m_timers[id.slot].record = {.serial = id.serial, .job = work.job(), .interval = interval};
    m_timers[id.slot].work = std::move(work);
    set(id.slot, now, delay);
    return id;
}

bool TimerQueue::cancel(TimerId id)
{
    if (id.serial == 0 || id.slot >= m_timers.size() || !isLive(id))
        return false;
    end(id.slot, m_observer ? m_clock.now() : TimePoint{}, false);
    return true;
}

void TimerQueue::cancelAllOf(JobId job, bool onlyRepeating)
{
    // Listed first, because the destructors of a timer's captures may cancel others.
    std::vector<TimerId> ids;
    for (auto owned = m_slotsByJob.lower_bound({job, 0});
         owned != m_slotsByJob.end() && owned->first == job; ++owned) {
        const TimerRecord &record = m_timers[owned->second].record;
        if (!onlyRepeating || record.interval > Duration{})
            ids.push_back({record.serial, owned->second});
    }
    for (const TimerId id : ids)
        cancel(id);
}

void TimerQueue::clear()
{
    while (!m_heap.empty())
        cancel(m_heap.back().id);
}

std::optional<TimePoint> TimerQueue::nextDeadline() const
{
    return m_heap.empty() ? std::nullopt : std::optional(m_heap.front().due);
}

void TimerQueue::snapshot(TimePoint now)
{
    m_roundTime = now;
    m_roundSerial = m_lastSerial;
}

bool TimerQueue::hasDue()
{
    while (!m_heap.empty() && m_heap.front().due <= m_roundTime &&
           m_heap.front().id.serial <= m_roundSerial) {
        if (!m_timers[m_heap.front().id.slot].work.isAbandoned())
            return true;
        cancel(m_heap.front().id);
    }
    return false;
}

void TimerQueue::set(std::uint32_t slot, TimePoint now, Duration delay)
{
    TimerRecord &record = m_timers[slot].record;
    record.set = now;
    record.due = deadlineAfter(now, delay);
    m_heap.emplace_back();
    siftUp(m_heap.size() - 1, {record.due, {record.serial, slot}});
    if (m_observer)
        m_observer->timerChanged(record);
}

// The beat is kept, and those that were missed are skipped.
void TimerQueue::setNextBeat(std::uint32_t slot, Work &&work)
{
    Timer &timer = m_timers[slot];
    timer.work = std::move(work);
    const TimePoint now = m_clock.now();
    set(slot, now, timer.record.interval - (now - timer.record.due) % timer.record.interval);
}

// The work is handed back, so that its captures die only once the queue is whole again: their
// destructors may call in.
Work TimerQueue::end(std::uint32_t slot, TimePoint now, bool fired)
{
    Timer &timer = m_timers[slot];
    if (const std::uint32_t place = std::exchange(m_places[slot], outOfHeap); place != outOfHeap) {
        removeFromHeap(place);
        if (m_observer) {
            TimerRecord record = timer.record;
            record.ended = now;
            record.fired = fired;
            m_observer->timerChanged(record);
        }
    }
    const bool repeats = fired && timer.record.interval > Duration{};
    if (!repeats) {
        if (timer.record.job != Span::noJob)
            m_slotsByJob.erase({timer.record.job, slot});
        timer.record.serial = 0;
        m_freeSlots.push_back(slot);
    }
    return std::move(timer.work);
}

// The gap sinks to the bottom, each time taking the earliest child's place, and the last entry
// fills it. That entry came from the bottom, so it seldom has far to rise.
void TimerQueue::removeFromHeap(std::size_t place)
{
    const Entry last = m_heap.back();
    m_heap.pop_back();
    if (place == m_heap.size())
        return;
    while (children * place + 1 < m_heap.size()) {
        std::size_t earliest = children * place + 1;
        const std::size_t end = std::min(earliest + children, m_heap.size());
        for (std::size_t child = earliest + 1; child < end; ++child)
            earliest = m_heap[child].firesBefore(m_heap[earliest]) ? child : earliest;
        put(place, m_heap[earliest]);
        place = earliest;
    }
    siftUp(place, last);
}

// Puts `entry` in the gap at `place`, or above it if it fires before its parents.
void TimerQueue::siftUp(std::size_t place, const Entry &entry)
{
    while (place > 0 && entry.firesBefore(m_heap[parentOf(place)])) {
        put(place, m_heap[parentOf(place)]);
        place = parentOf(place);
    }
    put(place, entry);
}

void TimerQueue::put(std::size_t place, const Entry &entry)
{
    m_heap[place] = entry;
    m_places[entry.id.slot] = static_cast<std::uint32_t>(place);
}

} // namespace loopscope::detail
