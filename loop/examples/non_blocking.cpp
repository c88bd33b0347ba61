// A job that waits for a line of input without holding any thread, and gives up after five seconds.

#include <loopscope/epoll_driver.h>
#include <loopscope/loop.h>

#include <unistd.h>

#include <array>
#include <iostream>
#include <memory>

using namespace loopscope;
using namespace std::chrono_literals;

struct Question {
    Reply reply;
    Watch input{};
    TimerId timeLimit{};
};

int main()
{
    EpollDriver driver;
    Loop loop(driver);

    loop.onNonBlocking("ask", [&](const Event &event, Reply reply) {
        std::cout << event.data << std::flush;
        const auto question = std::make_shared<Question>(std::move(reply));
        question->timeLimit =
            loop.after(5s, [question] { question->reply.fail("No answer"); }).id();
        question->input = loop.watch(STDIN_FILENO, Direction::Read, [&loop, question] {
            std::array<char, 256> line{};
            if (::read(STDIN_FILENO, line.data(), line.size() - 1) > 0)
                question->reply.succeed(line.data());
            else
                question->reply.fail("No input");
            // A job that fails or is cancelled loses these anyway. One that succeeds keeps them.
            loop.cancel(question->timeLimit);
            question->input.reset();
        });
    });

    loop.dispatch({"ask", "Your name? ", Mode::NonBlocking}, [&](const Result &result) {
        if (result.outcome == Outcome::Succeeded)
            std::cout << "Hello, " << result.output.text;
        else
            std::cout << result.error << '\n';
        loop.stop();
    });
    loop.run();
}
