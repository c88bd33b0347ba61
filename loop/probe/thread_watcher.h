#pragma once

#include "delivery_stack.h"
#include "loop/trace/recorder.h"

#include <QObject>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace loopscope {

/// Finds the stalls of Qt's main thread, whatever causes them. One per process, on that thread.
///
/// Qt takes input once in each pass of its event dispatcher, so a stall is a pass that lasts too
/// long. The main thread times its own passes exactly; a second thread, which sleeps while the
/// program is idle, reports the one that is still under way.
class ThreadWatcher : public QObject {
public:
    enum class Detail : std::uint8_t {
        Stalls,
        /// Also each pass of a millisecond or more, as a job: for a program without our loop.
        SlowPasses
    };

    /// Watching begins with the dispatcher's next pass, and ends when the program is about to quit.
    explicit ThreadWatcher(Recorder &recorder, Detail detail = Detail::Stalls);
    ~ThreadWatcher() override;

    /// Sends further stalls to `recorder`, and gives the previous one.
    Recorder &redirect(Recorder &recorder);
    /// Whether the program has reached an event loop yet. Any thread.
    bool hasBegun();

private:
    enum class State : std::uint8_t { NotBegun, Watching, Quitting, Ended };

    static bool intercept(void **arguments);
    bool deliver(QObject *receiver, QEvent *event);
    void beginDelivery(const QObject &receiver, QEvent::Type type);
    void endDelivery();
    void dispatcherPassed(bool mayBlock);
    void beginPass(TimePoint now);
    void endPass(TimePoint now);
    TimePoint busyUntil(TimePoint now) const;
    void recordPass(const Stall &pass);
    void reportStallsUnderWay(const std::stop_token &stop);

    const Detail m_detail;
    bool m_resending = false;
    bool m_wasSpontaneous = false;

    std::mutex m_mutex; // guards the rest
    Recorder *m_recorder;
    DeliveryStack m_stack;
    State m_state = State::NotBegun;
    std::optional<TimePoint> m_passStart;
    bool m_mayBeAsleep = false;
    bool m_reportedUnderWay = false;
    bool m_watchdogParked = false;
    std::condition_variable_any m_passBegan;
    std::jthread m_watchdog;
};

} // namespace loopscope
