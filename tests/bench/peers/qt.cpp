#include "contender.h"
#include "qt_host.h"

#include <QSocketNotifier>
#include <QThreadPool>

#include <thread>

namespace loopscope::bench {

namespace {

// Qt's cost for each timer grows with their number, and for each wake-up with the sockets. It gets
// less to do, which can only flatter it, so that a run ends in reasonable time.
constexpr int timerDivisor = 20;
constexpr int fewRoundTrips = 50;

void postToMain(auto callback)
{
    QMetaObject::invokeMethod(QCoreApplication::instance(), callback, Qt::QueuedConnection);
}

/// Bare timer ids, which cost less than a QTimer each.
class Timers : public QObject {
public:
    std::function<void()> onTimeout;

protected:
    void timerEvent(QTimerEvent *event) override
    {
        killTimer(event->timerId());
        onTimeout();
    }
};

double post(int size)
{
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            postToMain(QtHost::counter(done, size));
        QCoreApplication::exec();
    });
}

double postCrossThread(int size)
{
    return timeEach(size, [&](int &done) {
        const std::jthread producer([&] {
            for (int index = 0; index < size; ++index)
                postToMain(QtHost::counter(done, size));
        });
        QCoreApplication::exec();
    });
}

double workerThroughput(int size)
{
    QThreadPool pool;
    pool.setMaxThreadCount(workers);
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            pool.start([&done, size] { postToMain(QtHost::counter(done, size)); });
        QCoreApplication::exec();
    });
}

double workerLatency(int size)
{
    QThreadPool pool;
    pool.setMaxThreadCount(workers);
    Laps laps(size);
    const std::function<void()> next = [&] {
        pool.start([&] { postToMain([&] { laps.lap() ? next() : QCoreApplication::exit(); }); });
    };
    next();
    QCoreApplication::exec();
    pool.waitForDone();
    return laps.median();
}

double timerCancel(int size)
{
    Timers owner;
    std::vector<int> timers(static_cast<std::size_t>(size / timerDivisor));
    return timeEach(size / timerDivisor, [&](int &done) {
        for (int index = 0; int &timer : timers)
            timer = owner.startTimer(farDelay(index++), Qt::PreciseTimer);
        for (const int timer : timers) {
            owner.killTimer(timer);
            ++done;
        }
    });
}

double timerFire(int size)
{
    Timers owner;
    const int count = size / timerDivisor;
    const auto work = [&](int &done) {
        owner.onTimeout = QtHost::counter(done, count);
        for (int index = 0; index < count; ++index)
            owner.startTimer(nearDelay(index), Qt::PreciseTimer);
        QCoreApplication::exec();
    };
    return timeEach(count, work, CLOCK_PROCESS_CPUTIME_ID);
}

double socketRoundTrip(int size)
{
    const PingPong game(size);
    int *trips = nullptr;
    std::deque<QSocketNotifier> notifiers;
    for (const int socket : game.sockets) {
        QObject::connect(&notifiers.emplace_back(socket, QSocketNotifier::Read),
                         &QSocketNotifier::activated, [&, socket] {
                             if (!game.answer(socket, *trips, fewRoundTrips))
                                 QCoreApplication::exit();
                         });
    }
    return timeEach(fewRoundTrips, [&](int &done) {
        trips = &done;
        game.serve();
        QCoreApplication::exec();
    });
}

} // namespace

std::vector<Entry> qtEntries()
{
    std::vector<Entry> entries;
    for (const QtHost::Dispatcher dispatcher : {QtHost::Plain, QtHost::Glib}) {
        const auto add = [&](const char *name, double (*run)(int)) {
            entries.push_back({name,
                               dispatcher == QtHost::Glib ? "Qt with glib" : "Qt without glib",
                               [dispatcher, run](int size) {
                                   const QtHost host(dispatcher);
                                   return run(size);
                               }});
        };
        add("post", post);
        add("post_recorded_qt", post);
        add("post_cross_thread", postCrossThread);
        add("worker_throughput", workerThroughput);
        add("worker_latency", workerLatency);
        add("timer_cancel", timerCancel);
        add("timer_fire", timerFire);
        add("socket_round_trip", socketRoundTrip);
    }
    return entries;
}

} // namespace loopscope::bench
