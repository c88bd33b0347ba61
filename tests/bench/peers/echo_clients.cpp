#include "echo_clients.h"

#include <fcntl.h>
#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

namespace loopscope::bench {

EchoClients::EchoClients(int count) : m_epoll(::epoll_create1(EPOLL_CLOEXEC))
{
    const TcpSocket listener = TcpSocket::listen();
    for (int client = 0; client < count; ++client) {
        const int socket =
            m_clientEnds.emplace_back(TcpSocket::connect(listener.port())).descriptor();
        ::fcntl(m_serverEnds.emplace_back(listener.accept()).descriptor(), F_SETFL, O_NONBLOCK);
        // Closed with a reset, so that thousands of ports are not left in TIME_WAIT.
        const linger abort{1, 0};
        ::setsockopt(socket, SOL_SOCKET, SO_LINGER, &abort, sizeof abort);
        epoll_event event{.events = EPOLLIN, .data = {.fd = socket}};
        ::epoll_ctl(m_epoll, EPOLL_CTL_ADD, socket, &event);
    }
}

EchoClients::~EchoClients()
{
    m_clientEnds.clear();
    ::close(m_epoll);
}

std::vector<int> EchoClients::serverSockets() const
{
    std::vector<int> sockets(m_serverEnds.size());
    std::ranges::transform(m_serverEnds, sockets.begin(), &TcpSocket::descriptor);
    return sockets;
}

void EchoClients::send(int messages) const
{
    std::array<char, messageSize> message{};
    int sent = 0;
    const auto sendNext = [&](int socket) {
        if (sent++ < messages && ::send(socket, message.data(), messageSize, 0) != messageSize)
            throw std::runtime_error("a client could not send");
    };
    for (const TcpSocket &client : m_clientEnds)
        sendNext(client.descriptor());

    std::array<epoll_event, 1024> events{};
    for (int echoed = 0; echoed < messages;) {
        const int count = std::max(0, ::epoll_wait(m_epoll, events.data(), events.size(), -1));
        for (const epoll_event &event : std::span(events).first(count)) {
            if (::recv(event.data.fd, message.data(), messageSize, MSG_WAITALL) != messageSize)
                throw std::runtime_error("a client got no echo");
            ++echoed;
            sendNext(event.data.fd);
        }
    }
}

} // namespace loopscope::bench
