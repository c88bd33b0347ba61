#include "thread_watcher.h"

#include "loop/core/scope_exit.h"

#include <QAbstractEventDispatcher>
#include <QCoreApplication>
#include <QThread>
#include <QtTest/qtestspontaneevent.h> // one inline function; nothing of Qt Test is linked

namespace loopscope {

namespace {

using namespace std::chrono_literals;

constexpr Duration slowPass = 1ms;
// A gap this long between two events, after the dispatcher said that it might sleep, was sleep.
constexpr Duration sleepGap = 20ms;

// Qt calls the hook on every thread. Only the watched one finds a watcher here.
thread_local ThreadWatcher *watcherOfThisThread = nullptr;

} // namespace

ThreadWatcher::ThreadWatcher(Recorder &recorder, Detail detail)
    : m_detail(detail), m_recorder(&recorder),
      m_watchdog([this](const std::stop_token &stop) { reportStallsUnderWay(stop); })
{
    // Registered for good: Qt's list of hooks must not change while other threads send events.
    [[maybe_unused]] static const bool hooked =
        QInternal::registerCallback(QInternal::EventNotifyCallback, &ThreadWatcher::intercept);
    watcherOfThisThread = this;

    const QAbstractEventDispatcher *dispatcher = QAbstractEventDispatcher::instance();
    connect(dispatcher, &QAbstractEventDispatcher::awake, this,
            [this] { dispatcherPassed(false); });
    connect(dispatcher, &QAbstractEventDispatcher::aboutToBlock, this,
            [this] { dispatcherPassed(true); });
    connect(QCoreApplication::instance(), &QCoreApplication::aboutToQuit, this, [this] {
        const std::scoped_lock lock(m_mutex);
        m_state = m_stack.isEmpty() ? State::Ended : State::Quitting;
        if (m_state == State::Ended)
            endPass(Clock::now());
    });
}

ThreadWatcher::~ThreadWatcher()
{
    watcherOfThisThread = nullptr;
    const std::scoped_lock lock(m_mutex);
    endPass(Clock::now());
}

Recorder &ThreadWatcher::redirect(Recorder &recorder)
{
    const std::scoped_lock lock(m_mutex);
    if (m_passStart) {
        const TimePoint now = Clock::now();
        endPass(now);
        beginPass(now);
    }
    return *std::exchange(m_recorder, &recorder);
}

bool ThreadWatcher::hasBegun()
{
    const std::scoped_lock lock(m_mutex);
    return m_state != State::NotBegun;
}

// An event filter sees a delivery begin but not end. This hook may deliver the event itself, so it
// sends it once more, lets that second call through, and so has both ends in hand.
bool ThreadWatcher::intercept(void **arguments)
{
    ThreadWatcher *self = watcherOfThisThread;
    auto *receiver = static_cast<QObject *>(arguments[0]);
    auto *event = static_cast<QEvent *>(arguments[1]);
    if (!self || !receiver)
        return false;
    if (std::exchange(self->m_resending, false)) {
        if (self->m_wasSpontaneous)
            QSpontaneKeyEvent::setSpontaneous(event); // sendEvent() cleared it
        return false;
    }
    *static_cast<bool *>(arguments[2]) = self->deliver(receiver, event);
    return true;
}

bool ThreadWatcher::deliver(QObject *receiver, QEvent *event)
{
    beginDelivery(*receiver, event->type());
    const detail::ScopeExit end([this] {
        if (watcherOfThisThread == this) // the handler may have destroyed us
            endDelivery();
    });
    m_resending = true;
    m_wasSpontaneous = event->spontaneous();
    return QCoreApplication::sendEvent(receiver, event);
}

void ThreadWatcher::beginDelivery(const QObject &receiver, QEvent::Type type)
{
    const TimePoint now = Clock::now();
    const std::scoped_lock lock(m_mutex);
    if (now - busyUntil(now) > sleepGap)
        endPass(now);
    if (!m_passStart)
        beginPass(now);
    m_stack.push(receiver, type, thread()->loopLevel(), now);
}

void ThreadWatcher::endDelivery()
{
    const TimePoint now = Clock::now();
    const std::scoped_lock lock(m_mutex);
    m_stack.pop(now);
    if (m_state == State::Quitting && m_stack.isEmpty()) {
        endPass(now);
        m_state = State::Ended;
    }
}

void ThreadWatcher::dispatcherPassed(bool mayBlock)
{
    const TimePoint now = Clock::now();
    const std::scoped_lock lock(m_mutex);
    endPass(now);
    if (m_state == State::NotBegun)
        m_state = State::Watching;
    m_mayBeAsleep = mayBlock;
    if (!mayBlock)
        beginPass(now);
}

void ThreadWatcher::beginPass(TimePoint now)
{
    if (m_state == State::NotBegun || m_state == State::Ended)
        return;
    m_passStart = now;
    m_stack.restart(now);
    if (std::exchange(m_watchdogParked, false))
        m_passBegan.notify_one();
}

void ThreadWatcher::endPass(TimePoint now)
{
    if (!m_passStart)
        return;
    const TimePoint end = busyUntil(now);
    const Duration length = end - *m_passStart;
    m_passStart.reset();
    if (m_detail == Detail::SlowPasses && length >= slowPass)
        recordPass(m_stack.verdict(end));
    if (std::exchange(m_reportedUnderWay, false) || length >= stallThreshold)
        m_recorder->stallChanged(m_stack.verdict(end));
}

// Qt does not say when sleep begins, and may deliver events just before. So from its warning
// until it is awake again, only deliveries prove that the thread was busy.
TimePoint ThreadWatcher::busyUntil(TimePoint now) const
{
    return m_mayBeAsleep && m_stack.isEmpty() ? m_stack.lastEnd() : now;
}

void ThreadWatcher::recordPass(const Stall &pass)
{
    m_recorder->passEnded(pass.start, pass.end, pass.kind, pass.cause);
}

void ThreadWatcher::reportStallsUnderWay(const std::stop_token &stop)
{
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        const TimePoint now = Clock::now();
        if (!m_passStart) {
            m_watchdogParked = true;
            m_passBegan.wait(lock, stop, [this] { return !m_watchdogParked; });
        } else if (busyUntil(now) - *m_passStart >= stallThreshold) {
            m_reportedUnderWay = true;
            Stall stall = m_stack.verdict(busyUntil(now));
            stall.underWay = true;
            m_recorder->stallChanged(stall);
        }
        // Always a real sleep, so that a busy program wakes this thread at most 40 times a second.
        const TimePoint later = Clock::now() + stallThreshold / 2;
        const TimePoint stallsAt = m_passStart.value_or(later) + stallThreshold;
        m_passBegan.wait_until(lock, stop, stallsAt > now ? std::min(stallsAt, later) : later,
                               [] { return false; });
    }
}

} // namespace loopscope
