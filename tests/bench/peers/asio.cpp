#include "contender.h"

#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

#include <thread>

namespace loopscope::bench {

namespace {

// Tells Asio that one thread runs the context. Where no other posts to it, locking goes too.
constexpr int oneRunner = 1;
constexpr int oneThreadOnly = ASIO_CONCURRENCY_HINT_UNSAFE;

void run(asio::io_context &context)
{
    context.run();
    context.restart();
}

auto counter(asio::io_context &context, int &done, int size)
{
    return [&context, &done, size] {
        if (++done == size)
            context.stop();
    };
}

double post(int size)
{
    asio::io_context context(oneThreadOnly);
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            asio::post(context, [&done] { ++done; });
        run(context);
    });
}

double postCrossThread(int size)
{
    asio::io_context context(oneRunner);
    const auto keepRunning = asio::make_work_guard(context);
    return timeEach(size, [&](int &done) {
        const std::jthread producer([&] {
            for (int index = 0; index < size; ++index)
                asio::post(context, counter(context, done, size));
        });
        run(context);
    });
}

double workerThroughput(int size)
{
    asio::io_context context(oneRunner);
    const auto keepRunning = asio::make_work_guard(context);
    asio::thread_pool pool(workers);
    return timeEach(size, [&](int &done) {
        for (int index = 0; index < size; ++index)
            asio::post(pool, [&] { asio::post(context, counter(context, done, size)); });
        run(context);
    });
}

double workerLatency(int size)
{
    asio::io_context context(oneRunner);
    const auto keepRunning = asio::make_work_guard(context);
    asio::thread_pool pool(workers);
    Laps laps(size);
    const std::function<void()> next = [&] {
        asio::post(pool,
                   [&] { asio::post(context, [&] { laps.lap() ? next() : context.stop(); }); });
    };
    next();
    run(context);
    pool.join();
    return laps.median();
}

/// The timers are made once and reused, outside the timing.
struct Timers {
    explicit Timers(int size)
    {
        for (int index = 0; index < size; ++index)
            timers.emplace_back(context);
    }

    void start(std::chrono::milliseconds (*delay)(int), int &done)
    {
        for (int index = 0; asio::steady_timer & timer : timers) {
            timer.expires_after(delay(index++));
            timer.async_wait([&done](const asio::error_code &) { ++done; });
        }
    }

    asio::io_context context{oneThreadOnly};
    std::deque<asio::steady_timer> timers;
};

double timerCancel(int size)
{
    Timers all(size);
    return timeEach(size, [&](int &done) {
        all.start(farDelay, done);
        for (asio::steady_timer &timer : all.timers)
            timer.cancel();
        run(all.context);
    });
}

double timerFire(int size)
{
    Timers all(size);
    const auto work = [&](int &done) {
        all.start(nearDelay, done);
        run(all.context);
    };
    return timeEach(size, work, CLOCK_PROCESS_CPUTIME_ID);
}

class Player {
public:
    Player(asio::io_context &context, int socket, bool counts, int *const &trips)
        : m_context(context), m_socket(context, asio::local::stream_protocol(), socket),
          m_counts(counts), m_trips(trips)
    {
        m_socket.non_blocking(true);
        listen();
    }
    Player(const Player &) = delete;
    Player &operator=(const Player &) = delete;
    ~Player()
    {
        asio::error_code ignored;
        m_socket.release(ignored);
    }

private:
    void listen()
    {
        m_socket.async_read_some(asio::buffer(&m_byte, 1),
                                 [this](const asio::error_code &, std::size_t) {
                                     if (m_counts && ++*m_trips == roundTrips)
                                         m_context.stop();
                                     else
                                         m_socket.write_some(asio::buffer(&m_byte, 1));
                                     listen();
                                 });
    }

    asio::io_context &m_context;
    asio::local::stream_protocol::socket m_socket;
    bool m_counts;
    int *const &m_trips;
    char m_byte = 0;
};

double socketRoundTrip(int size)
{
    const PingPong game(size);
    asio::io_context context(oneThreadOnly);
    int *trips = nullptr;
    std::deque<Player> players;
    for (const int socket : game.sockets)
        players.emplace_back(context, socket, socket == game.sockets[1], trips);
    return timeEach(roundTrips, [&](int &done) {
        trips = &done;
        game.serve();
        run(context);
    });
}

} // namespace

std::vector<Entry> asioEntries()
{
    return {{"post", "Asio", post},
            {"post_cross_thread", "Asio", postCrossThread},
            {"worker_throughput", "Asio", workerThroughput},
            {"worker_latency", "Asio", workerLatency},
            {"timer_cancel", "Asio", timerCancel},
            {"timer_fire", "Asio", timerFire},
            {"socket_round_trip", "Asio", socketRoundTrip}};
}

} // namespace loopscope::bench
