#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <string>
#include <system_error>
#include <utility>

namespace loopscope {

/// Two connected descriptors that never block.
class Pipe {
public:
    enum Kind : bool { Plain, Socket };

    explicit Pipe(Kind kind = Plain)
    {
        if ((kind == Plain
                 ? ::pipe2(m_ends.data(), O_NONBLOCK)
                 : ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, m_ends.data())) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    Pipe(const Pipe &) = delete;
    Pipe &operator=(const Pipe &) = delete;
    ~Pipe()
    {
        closeReader();
        closeWriter();
    }

    int reader() const { return m_ends[0]; }
    int writer() const { return m_ends[1]; }
    void closeReader() { ::close(std::exchange(m_ends[0], -1)); }
    void closeWriter() { ::close(std::exchange(m_ends[1], -1)); }

    bool write(std::string_view text) const
    {
        return ::write(writer(), text.data(), text.size()) > 0;
    }
    std::string read(std::size_t most = 64) const { return readFrom(reader(), most); }

    static std::string readFrom(int descriptor, std::size_t most)
    {
        std::string text(most, '\0');
        text.resize(std::max<ssize_t>(0, ::read(descriptor, text.data(), most)));
        return text;
    }

private:
    std::array<int, 2> m_ends{};
};

} // namespace loopscope
