#pragma once

#include "scope_exit.h"
#include "work.h"

#include <loopscope/loop.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace loopscope::detail {

/// `time + delay`, kept between `time` and the end of the clock.
inline TimePoint deadlineAfter(TimePoint time, Duration delay)
{
    return time + std::clamp(delay, Duration{}, TimePoint::max() - time);
}

/// Timers by deadline, then by creation. Loop's thread.
///
/// Most timers are timeouts that never fire, so adding and cancelling cost O(1): a new entry is put
/// in order only when somebody asks what is next, and a cancelled one is left to be skipped.
/// A few new entries join a heap. A crowd is sorted instead, since a large heap misses the cache at
/// every level.
class TimerQueue {
public:
    /// An `interval` of zero fires once.
    TimerId add(TimePoint deadline, Duration interval, Callback &&callback,
                const std::shared_ptr<Owner> &owner);
    bool cancel(TimerId timer);
    void clear();

    std::size_t size() const { return m_slots.size() - m_freeSlots.size(); }
    std::optional<TimePoint> nextDeadline();

    /// Fixes which timers are due in this round. Those added from here on wait for the next.
    void snapshot(TimePoint now);
    bool hasDue();
    /// Passes the first due timer's work to `run`. Only after `hasDue()`.
    void fireNext(const auto &run, const Driver &clock)
    {
        const Entry entry = pop();
        Work work = std::move(m_slots[entry.id.slot].work);
        if (m_slots[entry.id.slot].interval == Duration{})
            release(entry.id.slot);
        const ScopeExit repeat([&] {
            if (isLive(entry.id))
                rearm(entry, std::move(work), clock.now());
        });
        run(work);
    }

private:
    struct Entry {
        TimePoint deadline;
        TimerId id;

        Entry(TimePoint due, TimerId timer) : deadline(due), id(timer) {}
    };
    struct Slot {
        std::uint64_t serial = 0; // zero while free
        Duration interval{};
        Work work{.callback = {}, .source = Source::Timer};
    };

    bool isLive(TimerId id) const { return m_slots[id.slot].serial == id.serial; }
    const Entry *first();
    void orderNewcomers();
    bool heapIsFirst() const;
    Entry pop();
    void release(std::uint32_t slot);
    void rearm(Entry entry, Work &&work, TimePoint now);
    void dropCancelled();

    std::vector<Entry> m_sorted; // latest first
    std::vector<Entry> m_heap;
    std::vector<Entry> m_unsorted;
    std::vector<Slot> m_slots;
    std::vector<std::uint32_t> m_freeSlots;
    std::uint64_t m_lastSerial = 0;
    TimePoint m_roundTime;
    std::uint64_t m_roundSerial = 0;
};

} // namespace loopscope::detail
