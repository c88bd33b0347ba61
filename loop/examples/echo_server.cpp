// A TCP echo server for many clients on one thread, with no Qt. It listens on loopback.
// Usage: example_echo_server [PORT]

#include <loopscope/epoll_driver.h>
#include <loopscope/loop.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <string_view>

using namespace loopscope;
using namespace std::chrono_literals;

namespace {

class EchoServer {
public:
    EchoServer(Loop &loop, int listener) : m_loop(loop), m_listener(listener) { awaitClients(); }

private:
    struct Client {
        Watch watch; // for reading, or for writing while there is something unsent
        std::string unsent;
    };

    void awaitClients()
    {
        m_listening = m_loop.watch(m_listener, Direction::Read, [this] { accept(); });
    }

    void accept()
    {
        const int socket = ::accept4(m_listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            awaitData(socket);
        } else if (errno == EMFILE || errno == ENFILE) {
            // Out of descriptors. The listener stays ready, so watching it now would spin.
            m_listening.reset();
            m_loop.after(100ms, [this] { awaitClients(); });
        }
    }

    void awaitData(int socket)
    {
        m_clients[socket] = {
            m_loop.watch(socket, Direction::Read, [this, socket] { echo(socket); }), {}};
    }

    void echo(int socket)
    {
        const ssize_t count = ::recv(socket, m_buffer.data(), m_buffer.size(), 0);
        if (count == 0 || (count < 0 && errno != EAGAIN)) {
            drop(socket);
        } else if (count > 0) {
            std::string_view data(m_buffer.data(), static_cast<std::size_t>(count));
            if (!sendSome(socket, data))
                drop(socket);
            else if (!data.empty())
                awaitRoom(socket, data);
        }
    }

    // Back-pressure: a client that does not read is not read from either, and costs one buffer.
    void awaitRoom(int socket, std::string_view unsent)
    {
        m_clients[socket] = {
            m_loop.watch(socket, Direction::Write, [this, socket] { sendRest(socket); }),
            std::string(unsent)};
    }

    void sendRest(int socket)
    {
        std::string &unsent = m_clients[socket].unsent;
        std::string_view rest = unsent;
        if (!sendSome(socket, rest))
            drop(socket);
        else if (rest.empty())
            awaitData(socket);
        else
            unsent.erase(0, unsent.size() - rest.size());
    }

    /// Leaves in `data` what did not fit. False if the client has gone.
    static bool sendSome(int socket, std::string_view &data)
    {
        const ssize_t count = ::send(socket, data.data(), data.size(), MSG_NOSIGNAL);
        if (count < 0)
            return errno == EAGAIN;
        data.remove_prefix(static_cast<std::size_t>(count));
        return true;
    }

    void drop(int socket)
    {
        m_clients.erase(socket); // the watch goes before its descriptor does
        ::close(socket);
    }

    Loop &m_loop;
    int m_listener;
    Watch m_listening;
    std::map<int, Client> m_clients;
    std::array<char, 65536> m_buffer{};
};

} // namespace

int main(int argc, char **argv)
{
    std::uint16_t port = 0; // any that is free
    const std::string_view word = argc > 1 ? argv[1] : "0";
    const auto [end, error] = std::from_chars(word.begin(), word.end(), port);
    if (error != std::errc() || end != word.end()) {
        std::cerr << "The port must be a number from 0 to 65535\n";
        return 2;
    }

    sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    auto *generic = reinterpret_cast<sockaddr *>(&address);
    socklen_t size = sizeof address;
    const int listener = ::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || ::bind(listener, generic, size) < 0 || ::listen(listener, SOMAXCONN) < 0 ||
        ::getsockname(listener, generic, &size) < 0) {
        std::perror("Cannot listen");
        return 1;
    }
    std::cout << "Listening on 127.0.0.1:" << ntohs(address.sin_port) << '\n' << std::flush;

    EpollDriver driver;
    Loop loop(driver);
    EchoServer server(loop, listener);
    loop.run();
}
