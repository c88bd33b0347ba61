#pragma once

#include "tests/support/tcp.h"

#include <vector>

namespace loopscope::bench {

/// Connections on loopback whose clients each send a message, wait for its echo, and send the next.
class EchoClients {
public:
    static constexpr std::size_t messageSize = 64;

    explicit EchoClients(int count);
    EchoClients(const EchoClients &) = delete;
    EchoClients &operator=(const EchoClients &) = delete;
    ~EchoClients();

    /// The server's ends, which never block.
    std::vector<int> serverSockets() const;
    /// Returns once that many have been echoed. It must be at least one for each client.
    void send(int messages) const;

private:
    int m_epoll;
    std::vector<TcpSocket> m_clientEnds;
    std::vector<TcpSocket> m_serverEnds;
};

} // namespace loopscope::bench
