#include "scheduler.h"

#include <functional>

namespace loopscope::detail {

namespace {

// Long enough to spread the cost of a wake-up, short enough for a host to paint and take input.
constexpr Duration sliceLength = std::chrono::milliseconds(1);

} // namespace

// The event loop. A round is a snapshot of what was ready when it began, so work that makes more
// work starves nothing. A phase gives false when the slice ends or the loop is paused; the next
// turn then resumes the same round.
void Scheduler::turn(std::optional<Duration> slice)
{
    if (m_inTurn)
        return;
    {
        beginTurn(slice);
        const ScopeExit always([this] { endTurn(); });
        if (m_roundOver && m_gate.isOpen())
            beginRound();
        m_roundOver = m_roundOver || (runQueued(m_queue) && runQueued(m_fromThreads) &&
                                      runReadyDescriptors() && runDueTimers());
    }
    if (m_stopJobs)
        finishShutdown();
}

void Scheduler::beginRound()
{
    m_posts = 0;
    m_inbox.moveTo(m_fromThreads);
    m_waitlist.release(std::bind_front(&Scheduler::hasRoom, this), m_fromThreads);
    m_queue.snapshot();
    m_fromThreads.snapshot();
    m_watches->snapshot();
    if (m_timers.size() > 0)
        m_timers.snapshot(now());
    m_roundOver = false;
    if (m_gate.isPaused() && !roundHasQueued() && !m_watches->hasReady() && !m_timers.hasDue())
        m_gate.forgetSteps();
}

bool Scheduler::runQueued(WorkQueue &queue)
{
    while (queue.hasReady()) {
        if (!mayRunAnother())
            return false;
        queue.fireNext([this](Work &work) { runOne(work); });
    }
    return true;
}

bool Scheduler::runReadyDescriptors()
{
    while (m_watches->hasReady()) {
        if (!mayRunAnother())
            return false;
        m_watches->fireNext([this](Work &work) { runOne(work); });
    }
    return true;
}

bool Scheduler::runDueTimers()
{
    while (m_timers.hasDue()) {
        if (m_options.policy == Policy::Strict && hasUntimedWork())
            return true;
        if (!mayRunAnother())
            return false;
        m_timers.fireNext([this](Work &work) { runOne(work); }, m_driver);
    }
    return true;
}

inline bool Scheduler::mayRunAnother()
{
    const bool stopping = m_running && m_stopRequested.load(std::memory_order_relaxed);
    return m_mark < m_sliceEnd && !stopping && m_gate.pass();
}

inline void Scheduler::runOne(Work &work)
{
    if (m_measureAll || work.owner) [[unlikely]] {
        runMeasured(work);
    } else {
        m_mark = {}; // reading the clock would cost more than the whole post
        work.callback();
    }
}

void Scheduler::runMeasured(Work &work)
{
    // One callback's end is the next one's start, which halves the clock readings.
    if (m_mark == TimePoint{})
        m_mark = now();
    if (work.owner && work.source != Source::Completion && work.owner->adoptsWork())
        m_adopter = work.owner;

    const ScopeExit account([&] {
        const TimePoint start = std::exchange(m_mark, now());
        if (m_options.observer)
            m_spans.push_back(
                {start, m_mark, work.owner ? work.owner->id() : Span::noJob, 0, work.source});
        if (work.owner) {
            m_adopter.reset();
            work.owner->charge(m_mark - start);
        }
    });
    try {
        work.callback();
    } catch (...) {
        if (!m_adopter || !m_adopter->absorb(std::current_exception()))
            throw;
    }
}

void Scheduler::beginTurn(std::optional<Duration> slice)
{
    m_inTurn = true;
    m_turnRequested = true; // no need to ask: its end looks at everything
    m_measureAll = slice || m_options.observer;
    m_mark = m_measureAll ? now() : TimePoint{};
    m_sliceEnd = slice ? m_mark + *slice : TimePoint::max();
}

// Tells the driver when to come back. With nothing to do, that is never.
void Scheduler::endTurn()
{
    m_inTurn = m_turnRequested = false;
    tellObserver();
    if (!m_gate.isOpen())
        m_driver.setDeadline(std::nullopt);
    else if (!m_roundOver || hasUntimedWork() || m_gate.isPaused())
        requestTurn();
    else
        m_driver.setDeadline(m_timers.nextDeadline());
}

Scheduler::Scheduler(Driver &driver, const LoopOptions &options)
    : m_driver(driver), m_options(options), m_watches(std::make_shared<WatchTable>(driver)),
      m_gate(driver, options.observer), m_inbox(driver, options.limits.posts)
{
    m_driver.setClient(this);
    tellObserver();
}

Scheduler::~Scheduler()
{
    m_driver.setDeadline(std::nullopt);
    m_driver.setClient(nullptr);
}

void Scheduler::run()
{
    if (m_inTurn || m_running)
        return;
    m_running = true;
    const ScopeExit leave([this] {
        m_running = false;
        m_stopRequested = false;
    });
    // With nobody to yield to and nobody watching, slices would only cost clock readings.
    const bool sliced = m_driver.hasHost() || m_options.observer;
    while (!m_stopRequested && !m_shuttingDown && m_driver.wait())
        turn(sliced ? std::optional(sliceLength) : std::nullopt);
}

void Scheduler::turn()
{
    turn(sliceLength);
}

void Scheduler::pollAndTurn()
{
    if (!m_inTurn)
        m_driver.poll();
    turn();
}

void Scheduler::stop()
{
    m_stopRequested = true;
    m_driver.wake();
}

void Scheduler::descriptorReady(int descriptor, Direction direction, bool doubtful)
{
    m_watches->noteReady(descriptor, direction, doubtful);
}

Admission<TimerId> Scheduler::addTimer(Duration delay, Duration interval, Callback &&callback)
{
    if (!hasRoom(Queue::Timers))
        return refusal();
    requestTurn();
    return m_timers.add(deadlineAfter(now(), delay), interval, std::move(callback), m_adopter);
}

bool Scheduler::cancel(TimerId timer)
{
    if (!m_timers.cancel(timer))
        return false;
    requestTurn();
    return true;
}

Watch Scheduler::watch(int descriptor, Direction direction, Callback &&callback)
{
    if (m_shuttingDown)
        return {};
    return m_watches->add(descriptor, direction,
                          {std::move(callback), m_adopter, Source::Descriptor});
}

void Scheduler::whenRoom(Queue queue, Callback &&callback)
{
    m_waitlist.add(queue, std::move(callback));
    m_driver.wake();
}

Admission<> Scheduler::admitJob()
{
    if (!hasRoom(Queue::Jobs))
        return refusal();
    ++m_jobs;
    return {};
}

void Scheduler::enqueue(Work &&work)
{
    if (!onLoopThread()) {
        m_inbox.complete(std::move(work));
        return;
    }
    m_queue.push(std::move(work));
    requestTurn();
}

TimerId Scheduler::enqueueAt(TimePoint deadline, Work &&work)
{
    requestTurn();
    return m_timers.add(deadline, {}, std::move(work.callback), work.owner);
}

bool Scheduler::hasUntimedWork() const
{
    return !m_queue.isEmpty() || !m_inbox.isEmpty() || m_watches->anyNoted() ||
           m_waitlist.anyHasRoom(std::bind_front(&Scheduler::hasRoom, this));
}

void Scheduler::tellObserver()
{
    if (!m_options.observer)
        return;
    if (!m_spans.empty())
        m_options.observer->callbacksRan(m_spans);
    m_spans.clear();
    m_options.observer->loadChanged(
        {m_jobs, m_timers.size(), m_watches->size(), m_options.workers, m_options.limits});
}

void Scheduler::shutdown(Callback &&stopJobs)
{
    if (!std::exchange(m_shuttingDown, true))
        m_stopJobs = std::move(stopJobs);
    m_inbox.refusePosts();
    if (!m_inTurn)
        finishShutdown();
}

void Scheduler::finishShutdown()
{
    m_gate.setPaused(false);
    beginTurn(std::nullopt);
    const ScopeExit always([this] { endTurn(); });
    if (Callback stopJobs = std::move(m_stopJobs))
        stopJobs();
    m_mark = {};

    // Neither a pause nor a stop may hold results back now. With new work refused, this ends.
    while (roundHasQueued() || !m_queue.isEmpty() || !m_inbox.isEmpty()) {
        if (!roundHasQueued())
            beginRound();
        (m_queue.hasReady() ? m_queue : m_fromThreads).fireNext([this](Work &work) {
            runOne(work);
        });
    }
    m_timers.clear();
    m_watches->clear();
}

} // namespace loopscope::detail
