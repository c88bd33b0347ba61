#include "contender.h"
#include "loop/trace/recorder.h"
#include "qt_host.h"

#include <loopscope/epoll_driver.h>
#include <loopscope/loop.h>
#include <loopscope/qt_driver.h>

#include <thread>

namespace loopscope::bench {

namespace {

struct Alone {
    Alone()
    {
        loop.on("job", [](const Event &, Job &) { return Output(); });
    }

    /// Counts, and stops the loop at `size`.
    auto counter(int &done, int size)
    {
        return [this, &done, size] {
            if (++done == size)
                loop.stop();
        };
    }

    EpollDriver driver;
    Loop loop{driver, {.workers = workers}};
};

double post(int size)
{
    Alone our;
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            our.loop.post([&done] { ++done; });
        our.loop.post([&] { our.loop.stop(); });
        our.loop.run();
    });
}

double postRecordedInQt(int size)
{
    const QtHost host(QtHost::Plain);
    QtDriver driver;
    Recorder recorder;
    Loop loop(driver, {.observer = &recorder});
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            loop.post(QtHost::counter(done, size));
        QCoreApplication::exec();
        if (recorder.snapshot()->callbacks.size() <
            std::min<std::size_t>(size, Recorder::maxCallbacks))
            throw std::logic_error("not every post was recorded");
    });
}

double postCrossThread(int size)
{
    Alone our;
    return timeEach(size, [&](int &done) {
        const std::jthread producer([&] {
            for (int index = 0; index < size; ++index)
                our.loop.post(our.counter(done, size));
        });
        our.loop.run();
    });
}

double workerThroughput(int size)
{
    Alone our;
    return timeEach(size, [&](int &done) {
        const auto count = our.counter(done, size);
        for (int index = 0; index < size; ++index)
            our.loop.dispatch({"job", {}, Mode::Worker}, [&count](const Result &) { count(); });
        our.loop.run();
    });
}

double workerLatency(int size)
{
    Alone our;
    Laps laps(size);
    const std::function<void()> next = [&] {
        our.loop.dispatch({"job", {}, Mode::Worker},
                          [&](const Result &) { laps.lap() ? next() : our.loop.stop(); });
    };
    next();
    our.loop.run();
    return laps.median();
}

double timerCancel(int size)
{
    Alone our;
    std::vector<TimerId> timers(static_cast<std::size_t>(size));
    return timeEach(size, [&](int &done) {
        for (int index = 0; TimerId & timer : timers)
            timer = our.loop.after(farDelay(index++), [] {}).id();
        for (const TimerId timer : timers)
            done += our.loop.cancel(timer) ? 1 : 0;
        our.loop.turn();
    });
}

double timerFire(int size)
{
    Alone our;
    const auto work = [&](int &done) {
        for (int index = 0; index < size; ++index)
            our.loop.after(nearDelay(index), our.counter(done, size));
        our.loop.run();
    };
    return timeEach(size, work, CLOCK_PROCESS_CPUTIME_ID);
}

double socketRoundTrip(int size)
{
    const PingPong game(size);
    Alone our;
    int *trips = nullptr;
    std::vector<Watch> watches;
    watches.reserve(game.sockets.size());
    for (const int socket : game.sockets) {
        watches.push_back(our.loop.watch(socket, Direction::Read, [&, socket] {
            if (!game.answer(socket, *trips))
                our.loop.stop();
        }));
    }
    return timeEach(roundTrips, [&](int &done) {
        trips = &done;
        game.serve();
        our.loop.run();
    });
}

} // namespace

std::vector<Entry> ourEntries()
{
    return {{"post", "ours", post},
            {"post_recorded_qt", "ours", postRecordedInQt},
            {"post_cross_thread", "ours", postCrossThread},
            {"worker_throughput", "ours", workerThroughput},
            {"worker_latency", "ours", workerLatency},
            {"timer_cancel", "ours", timerCancel},
            {"timer_fire", "ours", timerFire},
            {"socket_round_trip", "ours", socketRoundTrip}};
}

} // namespace loopscope::bench
