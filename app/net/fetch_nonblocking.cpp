#include "app/system/failure.h"
#include "exchange.h"
#include "transfer.h"
#include "write_behind.h"

#include <map>

namespace loopscope {

namespace {

// libcurl fills its buffer up to 100 times in one call, so this bounds the time of a callback.
constexpr long bufferSize = 64L * 1024;
constexpr Duration diskCheckInterval = std::chrono::milliseconds(1);

/// libcurl's socket API on our loop: libcurl says which sockets and what timeout it cares about,
/// and the loop tells it when one of them comes up.
class SocketFetch {
public:
    SocketFetch(Exchange exchange, Loop &loop, Reply reply)
        : m_loop(loop), m_reply(std::move(reply)), m_exchange(std::move(exchange))
    {
        if (m_exchange.receiver->writesMayBlock()) {
            auto writer = std::make_shared<WriteBehind>(m_exchange.receiver);
            m_writer = writer.get();
            m_exchange.receiver = std::move(writer);
        }
        m_transfer = std::make_unique<Transfer>(m_exchange, bufferSize);
        curl_multi_setopt(m_transfer->multi(), CURLMOPT_SOCKETFUNCTION, &onSocket);
        curl_multi_setopt(m_transfer->multi(), CURLMOPT_SOCKETDATA, this);
        curl_multi_setopt(m_transfer->multi(), CURLMOPT_TIMERFUNCTION, &onTimeout);
        curl_multi_setopt(m_transfer->multi(), CURLMOPT_TIMERDATA, this);
    }
    SocketFetch(const SocketFetch &) = delete;
    SocketFetch &operator=(const SocketFetch &) = delete;
    ~SocketFetch() { stopTransfer(); }

    /// The job keeps `self` alive until its result is delivered.
    static void start(const std::shared_ptr<SocketFetch> &self)
    {
        self->m_reply.onCancel(
            [self] { self->finish([](Receiver &, Job &) { return Output(); }); });
        self->m_transfer->start();
        self->checkTimeLimits();
    }

private:
    static int onSocket(CURL * /*easy*/, curl_socket_t socket, int what, void *self, void * /*own*/)
    {
        return static_cast<SocketFetch *>(self)->guarded([&](SocketFetch &fetch) {
            fetch.setWatched(socket, Direction::Read,
                             what == CURL_POLL_IN || what == CURL_POLL_INOUT);
            fetch.setWatched(socket, Direction::Write,
                             what == CURL_POLL_OUT || what == CURL_POLL_INOUT);
        });
    }

    // Even a timeout of zero goes through the loop: libcurl must not be called from its callback.
    static int onTimeout(CURLM * /*multi*/, long milliseconds, void *self)
    {
        return static_cast<SocketFetch *>(self)->guarded([&](SocketFetch &fetch) {
            fetch.m_loop.cancel(fetch.m_timeout);
            if (milliseconds >= 0)
                fetch.m_timeout = fetch.after(std::chrono::milliseconds(milliseconds),
                                              [&fetch] { fetch.act(CURL_SOCKET_TIMEOUT, 0); });
        });
    }

    // Nothing may be thrown through libcurl.
    int guarded(const auto &action)
    {
        try {
            action(*this);
        } catch (...) {
            m_error = std::current_exception();
        }
        return 0;
    }

    void setWatched(curl_socket_t socket, Direction direction, bool watched)
    {
        const std::pair key(socket, direction);
        const int events = direction == Direction::Read ? CURL_CSELECT_IN : CURL_CSELECT_OUT;
        if (!watched)
            m_watches.erase(key);
        else if (Watch &watch = m_watches[key]; !watch.isActive())
            watch =
                m_loop.watch(socket, direction, [this, socket, events] { act(socket, events); });
    }

    TimerId after(Duration delay, Callback callback)
    {
        const Admission<TimerId> timer = m_loop.after(delay, std::move(callback));
        if (!timer)
            throw Failure(Transfer::tr("The loop has no room for another timer."));
        return timer.id();
    }

    void checkTimeLimits()
    {
        act(CURL_SOCKET_TIMEOUT, 0);
        if (m_transfer)
            m_limitCheck =
                after(m_transfer->deadline() - Clock::now(), [this] { checkTimeLimits(); });
    }

    // While nobody reads the socket, TCP makes the server wait too.
    void waitForDisk()
    {
        for (auto &[key, watch] : m_watches)
            watch.reset();
        m_transfer->excuseSilence();
        m_loop.cancel(m_diskCheck);
        m_diskCheck = after(diskCheckInterval, [this] {
            for (const auto &[key, watch] : m_watches)
                setWatched(key.first, key.second, true);
            act(CURL_SOCKET_TIMEOUT, 0);
        });
    }

    void act(curl_socket_t socket, int events)
    {
        try {
            if (m_writer && m_writer->isBehind()) {
                waitForDisk();
                return;
            }
            int running = 0;
            const CURLMcode code =
                curl_multi_socket_action(m_transfer->multi(), socket, events, &running);
            if (m_error)
                std::rethrow_exception(m_error);
            if (m_transfer->advance(code, m_reply.job()))
                finish([](Receiver &receiver, Job &job) { return receiver.finish(job); });
        } catch (...) {
            finish([error = std::current_exception()](Receiver &, Job &) -> Output {
                std::rethrow_exception(error);
            });
        }
    }

    // Syncing, parsing and even discarding a large file would block, so a worker does the ending.
    void finish(const auto &ending)
    {
        stopTransfer();
        m_reply.finishOnWorker([receiver = std::move(m_exchange.receiver), ending](Job &job) {
            return ending(*receiver, job);
        });
    }

    void stopTransfer()
    {
        m_watches.clear(); // before libcurl closes the sockets
        m_transfer.reset();
        m_watches.clear(); // and any that it asked for while closing
        for (const TimerId timer : {m_timeout, m_limitCheck, m_diskCheck})
            m_loop.cancel(timer);
    }

    Loop &m_loop;
    Reply m_reply;
    Exchange m_exchange;
    WriteBehind *m_writer = nullptr; // its receiver, if that is one
    std::map<std::pair<curl_socket_t, Direction>, Watch> m_watches;
    TimerId m_timeout;
    TimerId m_limitCheck;
    TimerId m_diskCheck;
    std::exception_ptr m_error;
    std::unique_ptr<Transfer> m_transfer;
};

} // namespace

void fetchNonBlocking(Exchange exchange, Loop &loop, Reply reply)
{
    SocketFetch::start(std::make_shared<SocketFetch>(std::move(exchange), loop, std::move(reply)));
}

} // namespace loopscope
