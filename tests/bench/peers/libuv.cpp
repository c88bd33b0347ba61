#include "contender.h"

#include <uv.h>

#include <mutex>
#include <thread>
#include <utility>

namespace loopscope::bench {

namespace {

/// Declare it after the handles, which must outlive it.
struct Uv {
    Uv() { uv_loop_init(&loop); }
    Uv(const Uv &) = delete;
    Uv &operator=(const Uv &) = delete;
    ~Uv()
    {
        uv_walk(&loop, [](uv_handle_t *handle, void *) { uv_close(handle, nullptr); }, nullptr);
        run();
        uv_loop_close(&loop);
    }

    void run() { uv_run(&loop, UV_RUN_DEFAULT); }

    uv_loop_t loop{};
};

/// libuv has no post. Its users pair an async handle with a vector that is swapped under a lock.
class Poster {
public:
    Poster()
    {
        uv_async_init(&m_uv.loop, &m_async,
                      [](uv_async_t *async) { static_cast<Poster *>(async->data)->drain(); });
        m_async.data = this;
    }

    void runUntil(const int &done, int size)
    {
        while (done < size)
            uv_run(&m_uv.loop, UV_RUN_ONCE);
    }

    void post(auto callback)
    {
        std::unique_lock lock(m_mutex);
        m_queue.emplace_back(callback);
        const bool first = m_queue.size() == 1;
        lock.unlock();
        if (first)
            uv_async_send(&m_async);
    }

private:
    void drain()
    {
        {
            const std::scoped_lock lock(m_mutex);
            m_queue.swap(m_taken);
        }
        for (const auto &callback : m_taken)
            callback();
        m_taken.clear();
    }

    std::mutex m_mutex;
    std::vector<std::function<void()>> m_queue;
    std::vector<std::function<void()>> m_taken;
    uv_async_t m_async{};
    Uv m_uv;
};

double post(int size)
{
    Poster poster;
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            poster.post([&done] { ++done; });
        poster.runUntil(done, size);
    });
}

double postCrossThread(int size)
{
    Poster poster;
    return timeEach(size, [&](int &done) {
        const std::jthread producer([&] {
            for (int index = 0; index < size; ++index)
                poster.post([&done] { ++done; });
        });
        poster.runUntil(done, size);
    });
}

// Its pool has four threads by default.
double workerThroughput(int size)
{
    std::vector<uv_work_t> requests(static_cast<std::size_t>(size));
    Uv uv;
    return timeEach(size, [&](int &done) {
        uv.loop.data = &done;
        for (uv_work_t &request : requests)
            uv_queue_work(
                &uv.loop, &request, [](uv_work_t *) {},
                [](uv_work_t *work, int) { ++*static_cast<int *>(work->loop->data); });
        uv.run();
    });
}

void queueUntilEnoughLaps(uv_work_t *request, int /*status*/)
{
    if (static_cast<Laps *>(request->data)->lap())
        uv_queue_work(request->loop, request, [](uv_work_t *) {}, &queueUntilEnoughLaps);
}

double workerLatency(int size)
{
    Uv uv;
    Laps laps(size);
    uv_work_t request{};
    request.data = &laps;
    uv_queue_work(&uv.loop, &request, [](uv_work_t *) {}, &queueUntilEnoughLaps);
    uv.run();
    return laps.median();
}

/// The handles are made once and reused, outside the timing.
struct Timers {
    explicit Timers(int size) : handles(static_cast<std::size_t>(size))
    {
        for (uv_timer_t &timer : handles)
            uv_timer_init(&uv.loop, &timer);
    }

    void start(std::chrono::milliseconds (*delay)(int), int &done)
    {
        uv.loop.data = &done;
        uv_update_time(&uv.loop);
        for (int index = 0; uv_timer_t & timer : handles)
            uv_timer_start(
                &timer, [](uv_timer_t *fired) { ++*static_cast<int *>(fired->loop->data); },
                delay(index++).count(), 0);
    }

    std::vector<uv_timer_t> handles;
    Uv uv;
};

double timerCancel(int size)
{
    Timers timers(size);
    return timeEach(size, [&](int &done) {
        timers.start(farDelay, done);
        for (uv_timer_t &timer : timers.handles)
            done += uv_timer_stop(&timer) == 0 ? 1 : 0;
        timers.uv.run();
    });
}

double timerFire(int size)
{
    Timers timers(size);
    const auto work = [&](int &done) {
        timers.start(nearDelay, done);
        timers.uv.run();
    };
    return timeEach(size, work, CLOCK_PROCESS_CPUTIME_ID);
}

double socketRoundTrip(int size)
{
    struct Match {
        PingPong game;
        int done;
    } match{PingPong(size), 0};
    std::vector<uv_poll_t> polls(match.game.sockets.size());
    Uv uv;
    uv.loop.data = &match;
    for (std::size_t index = 0; index < polls.size(); ++index) {
        uv_poll_init(&uv.loop, &polls[index], match.game.sockets[index]);
        polls[index].data = &match.game.sockets[index];
        uv_poll_start(&polls[index], UV_READABLE, [](uv_poll_t *poll, int, int) {
            auto *playing = static_cast<Match *>(poll->loop->data);
            if (!playing->game.answer(*static_cast<int *>(poll->data), playing->done))
                uv_stop(poll->loop);
        });
    }
    return timeEach(roundTrips, [&](int &done) {
        match.game.serve();
        uv.run();
        done = std::exchange(match.done, 0);
    });
}

} // namespace

std::vector<Entry> libuvEntries()
{
    return {{"post", "libuv", post},
            {"post_cross_thread", "libuv", postCrossThread},
            {"worker_throughput", "libuv", workerThroughput},
            {"worker_latency", "libuv", workerLatency},
            {"timer_cancel", "libuv", timerCancel},
            {"timer_fire", "libuv", timerFire},
            {"socket_round_trip", "libuv", socketRoundTrip}};
}

} // namespace loopscope::bench
