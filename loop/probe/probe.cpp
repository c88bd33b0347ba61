#include "probe.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>

namespace loopscope::probe {

namespace {

// What was not sent is lost if the program crashes, so this is short.
constexpr auto sendInterval = std::chrono::milliseconds(10);
// The longest that a viewer which has stopped reading can delay the program's exit.
constexpr int fullSocketWaitMs = 50;

} // namespace

QObject *Probe::connectTo(const QByteArray &socketPath)
{
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    qstrncpy(address.sun_path, socketPath.constData(), sizeof address.sun_path);
    const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (socket < 0)
        return new QObject;
    if (::connect(socket, reinterpret_cast<sockaddr *>(&address), sizeof address) != 0) {
        ::close(socket);
        return new QObject;
    }

    // Our threads inherit this mask, so that the program's signals keep going to its own.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    auto *probe = new Probe(socket);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return probe;
}

Probe::Probe(int socket)
    : m_socket(socket), m_watcher(m_recorder, ThreadWatcher::Detail::SlowPasses),
      m_sender([this](const std::stop_token &stop) { sendUntil(stop); })
{
}

Probe::~Probe()
{
    m_watcher.redirect(m_recorder); // ends the pass under way, so that it is sent too
    m_sender = {};
    ::close(m_socket);
}

void Probe::sendUntil(const std::stop_token &stop)
{
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    for (bool last = false; !last;) {
        never.wait_for(lock, stop, sendInterval, [] { return false; });
        last = stop.stop_requested();
        if (!sendNews(stop))
            return;
    }
}

// False if the viewer is gone.
bool Probe::sendNews(const std::stop_token &stop)
{
    const Snapshot news = m_recorder.snapshot();
    if (!m_watcher.hasBegun() || std::exchange(m_sentRevision, news.revision) == news.revision)
        return true;
    QJsonArray stalls;
    for (const Stall &stall : news->stalls) {
        if (stall.start <= m_sentUpTo)
            continue;
        stalls.append(QJsonArray{qint64{stall.start.time_since_epoch().count()},
                                 qint64{stall.end.time_since_epoch().count()},
                                 stall.kind == StallKind::Flood, stall.underWay,
                                 QString::fromStdString(stall.cause.words)});
        if (!stall.underWay)
            m_sentUpTo = stall.start;
    }
    const QByteArray message = QJsonDocument(stalls).toJson() + '\0';
    for (QByteArrayView rest = message; !rest.isEmpty();) {
        const ssize_t sent =
            ::send(m_socket, rest.data(), static_cast<std::size_t>(rest.size()), MSG_NOSIGNAL);
        pollfd writable{m_socket, POLLOUT, 0};
        if (sent >= 0)
            rest = rest.sliced(sent);
        else if (errno != EAGAIN ||
                 (::poll(&writable, 1, fullSocketWaitMs) == 0 && stop.stop_requested()))
            return false;
    }
    return true;
}

} // namespace loopscope::probe
