#pragma once

#include "scope_exit.h"
#include "work.h"

#include <loopscope/loop.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

namespace loopscope::detail {

/// `time + delay`, kept between `time` and the end of the clock.
inline TimePoint deadlineAfter(TimePoint time, Duration delay)
{
    return time + std::clamp(delay, Duration{}, TimePoint::max() - time);
}

/// Timers by deadline, then by creation, in one heap. Loop's thread.
///
/// The next deadline costs O(1). Setting, cancelling and firing cost O(log n), and allocate nothing
/// in a steady load. Each timer knows its place in the heap, so a cancel needs no search.
class TimerQueue {
public:
    TimerQueue(const Driver &clock, Observer *observer) : m_clock(clock), m_observer(observer) {}

    /// An `interval` of zero fires once.
    TimerId add(TimePoint now, Duration delay, Duration interval, Work &&work);
    bool cancel(TimerId id);
    void cancelAllOf(JobId job, bool onlyRepeating);
    void clear();

    std::size_t size() const { return m_timers.size() - m_freeSlots.size(); }
    std::optional<TimePoint> nextDeadline() const;

    /// Fixes which timers are due in this round. Those added from here on wait for the next.
    void snapshot(TimePoint now);
    bool hasDue();
    /// Passes the first due timer's work and deadline to `run`. Only after `hasDue()`.
    void fireNext(TimePoint now, const auto &run)
    {
        const Entry first = m_heap.front();
        Work work = end(first.id.slot, now, true);
        const ScopeExit repeat([&] {
            if (isLive(first.id))
                setNextBeat(first.id.slot, std::move(work));
        });
        run(work, first.due);
    }

private:
    struct Timer {
        TimerRecord record; // its serial is zero while the slot is free
        Work work;
    };
    /// Small, so that the heap stays in the cache.
    struct Entry {
        TimePoint due;
        TimerId id;

        bool firesBefore(const Entry &other) const
        {
            return due != other.due ? due < other.due : id.serial < other.id.serial;
        }
    };

    bool isLive(TimerId id) const { return m_timers[id.slot].record.serial == id.serial; }
    void set(std::uint32_t slot, TimePoint now, Duration delay);
    void setNextBeat(std::uint32_t slot, Work &&work);
    Work end(std::uint32_t slot, TimePoint now, bool fired);

    void removeFromHeap(std::size_t place);
    void siftUp(std::size_t place, const Entry &entry);
    void put(std::size_t place, const Entry &entry);

    const Driver &m_clock;
    Observer *m_observer;

    std::vector<Entry> m_heap;
    std::vector<Timer> m_timers;         // by slot
    std::vector<std::uint32_t> m_places; // by slot: where it is in the heap
    std::vector<std::uint32_t> m_freeSlots;
    std::set<std::pair<JobId, std::uint32_t>> m_slotsByJob;
    std::uint64_t m_lastSerial = 0;

    TimePoint m_roundTime;
    std::uint64_t m_roundSerial = 0;
};

} // namespace loopscope::detail
