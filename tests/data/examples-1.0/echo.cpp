// A timer and an echo of standard input on one thread, with no Qt. It ends with the input.

#include <loopscope/epoll_driver.h>
#include <loopscope/loop.h>

#include <unistd.h>

#include <array>
#include <iostream>

using namespace loopscope;
using namespace std::chrono_literals;

int main()
{
    EpollDriver driver;
    Loop loop(driver);

    int ticks = 0;
    loop.every(500ms, [&] { std::cout << "tick " << ++ticks << '\n' << std::flush; });

    const Watch input = loop.watch(STDIN_FILENO, Direction::Read, [&] {
        std::array<char, 4096> buffer{};
        const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
        if (count > 0)
            (std::cout << "echo: ").write(buffer.data(), count).flush();
        else
            loop.stop();
    });

    loop.run();
}
