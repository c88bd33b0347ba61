#pragma once

#include "inbox.h"
#include "pause_gate.h"
#include "timer_queue.h"
#include "waitlist.h"
#include "watch_table.h"

#include <loopscope/loop.h>

#include <atomic>
#include <optional>
#include <vector>

namespace loopscope::detail {

/// Decides what runs next on the loop's thread, runs it, and times it. See `turn()`.
/// Functions are for the loop's thread unless noted; those named as in `Loop` do as it says.
class Scheduler final : private Driver::Client {
public:
    Scheduler(Driver &driver, const LoopOptions &options);
    Scheduler(const Scheduler &) = delete;
    Scheduler &operator=(const Scheduler &) = delete;
    ~Scheduler();

    void run();
    void pollAndTurn();
    void stop();
    PauseGate &gate() { return m_gate; }

    Admission<> post(Callback &&callback);
    Admission<TimerId> addTimer(Duration delay, Duration interval, Callback &&callback);
    bool cancel(TimerId timer);
    Watch watch(int descriptor, Direction direction, Callback &&callback);
    void whenRoom(Queue queue, Callback &&callback);

    /// Counts a job in, if there is room. Its steps are then never refused.
    Admission<> admitJob();
    void releaseJob() { --m_jobs; }
    /// Any thread.
    void enqueue(Work &&work);
    TimerId enqueueAt(TimePoint deadline, Work &&work);

    /// Any thread.
    TimePoint now() const { return m_driver.now(); }
    /// When the running callback began, if it has an owner.
    TimePoint callbackStart() const { return m_mark; }

    /// Refuses new work, calls `stopJobs` once no callback is running, and runs what is queued.
    void shutdown(Callback &&stopJobs);

private:
    void turn() override;
    void descriptorReady(int descriptor, Direction direction, bool doubtful) override;

    void turn(std::optional<Duration> slice);
    void beginRound();
    bool runQueued(WorkQueue &queue);
    bool runReadyDescriptors();
    bool runDueTimers();
    bool mayRunAnother();
    void runOne(Work &work);
    void runMeasured(Work &work);
    void beginTurn(std::optional<Duration> slice);
    void endTurn();

    bool roundHasQueued() const { return m_queue.hasReady() || m_fromThreads.hasReady(); }
    bool hasUntimedWork() const;
    bool hasRoom(Queue queue) const;
    Refusal refusal() const { return m_shuttingDown ? Refusal::ShuttingDown : Refusal::QueueFull; }
    void requestTurn();
    void tellObserver();
    void finishShutdown();
    // One instruction, where `std::this_thread::get_id()` is a library call.
    bool onLoopThread() const { return __builtin_thread_pointer() == m_thread; }

    Driver &m_driver;
    const LoopOptions m_options;
    const void *const m_thread = __builtin_thread_pointer();

    // What waits for a round. Other threads read the fields above, so these start a new line.
    alignas(64) WorkQueue m_queue;
    std::size_t m_posts = 0;
    std::size_t m_jobs = 0;
    TimerQueue m_timers;
    std::shared_ptr<WatchTable> m_watches;
    Waitlist m_waitlist;

    // The round under way.
    WorkQueue m_fromThreads;
    bool m_roundOver = true;

    // The turn under way.
    bool m_inTurn = false;
    bool m_turnRequested = false;
    bool m_measureAll = false;
    TimePoint m_mark; // the last clock reading, or the epoch if untimed callbacks have run since
    TimePoint m_sliceEnd;
    std::shared_ptr<Owner> m_adopter; // owns whatever the running callback schedules
    std::vector<Span> m_spans;

    bool m_running = false;
    std::atomic<bool> m_stopRequested = false;
    bool m_shuttingDown = false;
    Callback m_stopJobs;

    alignas(64) PauseGate m_gate;
    Inbox m_inbox;
};

// Here so that they inline: a post costs little more than a call does.

inline Admission<> Scheduler::post(Callback &&callback)
{
    if (!onLoopThread()) [[unlikely]]
        return m_inbox.post(std::move(callback));
    if (!hasRoom(Queue::Posts)) [[unlikely]]
        return refusal();
    ++m_posts;
    m_queue.push(std::move(callback), m_adopter, Source::Post);
    requestTurn();
    return {};
}

inline bool Scheduler::hasRoom(Queue queue) const
{
    if (m_shuttingDown)
        return false;
    switch (queue) {
    case Queue::Jobs:
        return m_jobs < m_options.limits.jobs;
    case Queue::Posts:
        return m_posts < m_options.limits.posts;
    case Queue::Timers:
        return m_timers.size() < m_options.limits.timers;
    }
    return false;
}

inline void Scheduler::requestTurn()
{
    if (!m_turnRequested) [[unlikely]] {
        m_turnRequested = true;
        m_driver.wake();
    }
}

} // namespace loopscope::detail
