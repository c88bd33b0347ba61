#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

namespace loopscope {

/// A blocking TCP socket on loopback.
class TcpSocket {
public:
    TcpSocket(const TcpSocket &) = delete;
    TcpSocket &operator=(const TcpSocket &) = delete;
    TcpSocket(TcpSocket &&other) noexcept : m_descriptor(other.m_descriptor)
    {
        other.m_descriptor = -1;
    }
    ~TcpSocket() { ::close(m_descriptor); }

    static TcpSocket listen()
    {
        return open(0, [](int socket, const sockaddr *address, socklen_t size) {
            return ::bind(socket, address, size) < 0 ? -1 : ::listen(socket, SOMAXCONN);
        });
    }
    static TcpSocket connect(std::uint16_t port) { return open(port, ::connect); }
    TcpSocket accept() const { return TcpSocket(::accept(m_descriptor, nullptr, nullptr)); }

    int descriptor() const { return m_descriptor; }
    std::uint16_t port() const
    {
        sockaddr_in address{};
        socklen_t size = sizeof address;
        check(::getsockname(m_descriptor, reinterpret_cast<sockaddr *>(&address), &size));
        return ntohs(address.sin_port);
    }

private:
    explicit TcpSocket(int descriptor) : m_descriptor(check(descriptor)) {}

    static TcpSocket open(std::uint16_t port, int (*attach)(int, const sockaddr *, socklen_t))
    {
        TcpSocket socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        check(attach(socket.m_descriptor, reinterpret_cast<const sockaddr *>(&address),
                     sizeof address));
        return socket;
    }

    static int check(int result)
    {
        if (result < 0)
            throw std::system_error(errno, std::generic_category(), "cannot set up a TCP socket");
        return result;
    }

    int m_descriptor;
};

} // namespace loopscope
