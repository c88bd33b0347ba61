#include "cases.h"

#include <asio/defer.hpp>
#include <asio/generic/stream_protocol.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

namespace loopscope::bench {

namespace {

// Naming the executor spares timers and sockets a type-erased one.
using Executor = asio::io_context::executor_type;
using SteadyClock = std::chrono::steady_clock;
using Timer = asio::basic_waitable_timer<SteadyClock, asio::wait_traits<SteadyClock>, Executor>;
using Socket = asio::basic_stream_socket<asio::generic::stream_protocol, Executor>;

class Reader {
public:
    Reader(const Executor &executor, int socket, OnData onData)
        : m_socket(executor, {AF_UNSPEC, 0}, socket), m_onData(std::move(onData))
    {
        listen();
    }
    Reader(const Reader &) = delete;
    Reader &operator=(const Reader &) = delete;
    ~Reader()
    {
        asio::error_code ignored;
        m_socket.release(ignored);
    }

private:
    void listen()
    {
        m_socket.async_read_some(asio::buffer(m_buffer),
                                 [this](const asio::error_code &error, std::size_t count) {
                                     if (error)
                                         return;
                                     m_onData({m_buffer.data(), count});
                                     listen();
                                 });
    }

    Socket m_socket;
    OnData m_onData;
    std::array<char, 128> m_buffer{};
};

/// With no other thread about, Asio is told to take no locks.
class Asio {
public:
    static constexpr int divisor = 1;

    explicit Asio(int hint = ASIO_CONCURRENCY_HINT_UNSAFE) : m_context(hint) {}

    void run()
    {
        m_context.run();
        m_context.restart();
    }
    void stop() { m_context.stop(); }
    // Inside a handler this uses the thread's own queue, and elsewhere it is `post`.
    void post(auto callback) { asio::defer(m_context, callback); }

    void makeTimers(int count, std::function<void()> onTimer)
    {
        m_timers.reserve(count);
        for (int index = 0; index < count; ++index)
            m_timers.emplace_back(m_context.get_executor());
        m_onTimer = std::move(onTimer);
    }
    void startTimer(int index, Milliseconds delay)
    {
        m_timers[index].expires_after(delay);
        m_timers[index].async_wait([this](const asio::error_code &cancelled) {
            if (!cancelled)
                m_onTimer();
        });
    }

    void receive(int socket, OnData onData)
    {
        m_readers.emplace_back(m_context.get_executor(), socket, std::move(onData));
    }

protected:
    asio::io_context m_context;

private:
    std::vector<Timer> m_timers;
    std::function<void()> m_onTimer;
    std::deque<Reader> m_readers;
};

/// Other threads post to it, but it is told that only one runs it.
class SharedAsio : public Asio {
public:
    SharedAsio() : Asio(1) {}

    void offload(auto onDone)
    {
        asio::post(m_pool, [this, onDone] { asio::post(m_context, onDone); });
    }

private:
    asio::executor_work_guard<Executor> m_keepRunning{m_context.get_executor()};
    asio::thread_pool m_pool{workers};
};

} // namespace

std::vector<Entry> asioEntries()
{
    return entriesFor<Asio, SharedAsio>("Asio");
}

} // namespace loopscope::bench
