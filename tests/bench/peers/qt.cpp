#include "cases.h"
#include "qt_host.h"

#include <QSocketNotifier>
#include <QThreadPool>

#include <unordered_map>

namespace loopscope::bench {

namespace {

/// Carries a callback for less than a queued `invokeMethod` does.
struct Call : QEvent {
    explicit Call(std::function<void()> function) : QEvent(QEvent::User), run(std::move(function))
    {
    }

    std::function<void()> run;
};

/// Bare events, timer ids and notifiers, which cost less than signals, QTimer and QTcpSocket.
template <Dispatcher dispatcher> class InQt : public QtHost<dispatcher>, private QObject {
public:
    // Qt's cost for each timer grows with their number, and for each wake-up with the sockets.
    // Fewer timers to fire can only flatter it.
    static constexpr int divisor = 20;

    InQt() { m_pool.setMaxThreadCount(workers); }

    void post(auto callback) { QCoreApplication::postEvent(this, new Call(callback)); }
    void offload(auto onDone)
    {
        m_pool.start([this, onDone] { post(onDone); });
    }

    void makeTimers(int count, std::function<void()> onTimer)
    {
        m_timerIds.resize(count);
        m_onTimer = std::move(onTimer);
    }
    void startTimer(int index, Milliseconds delay)
    {
        if (m_timerIds[index] != 0)
            killTimer(m_timerIds[index]);
        m_timerIds[index] = QObject::startTimer(delay, Qt::PreciseTimer);
        m_timerIndexes[m_timerIds[index]] = index;
    }

    void receive(int socket, OnData onData)
    {
        connect(&m_notifiers.emplace_back(socket, QSocketNotifier::Read),
                &QSocketNotifier::activated,
                [socket, onData = std::move(onData)] { readInto(socket, onData); });
    }

private:
    void customEvent(QEvent *event) override { static_cast<Call *>(event)->run(); }
    void timerEvent(QTimerEvent *event) override
    {
        killTimer(std::exchange(m_timerIds[m_timerIndexes[event->timerId()]], 0));
        m_onTimer();
    }

    std::vector<int> m_timerIds;
    std::unordered_map<int, int> m_timerIndexes;
    std::function<void()> m_onTimer;
    std::deque<QSocketNotifier> m_notifiers;
    QThreadPool m_pool;
};

} // namespace

std::vector<Entry> qtEntries()
{
    using Plain = InQt<Dispatcher::Plain>;
    using Glib = InQt<Dispatcher::Glib>;
    std::vector<Entry> entries = entriesFor<Plain>("Qt");
    std::ranges::move(entriesFor<Glib>("Qt with glib"), std::back_inserter(entries));
    entries.push_back({"post_recorded_qt", "Qt", postAtOnce<Plain>});
    entries.push_back({"post_recorded_qt", "Qt with glib", postAtOnce<Glib>});
    return entries;
}

} // namespace loopscope::bench
