// The loop as a guest in a Qt program: Qt's timer ticks on while a worker counts primes.

#include <loopscope/loop.h>
#include <loopscope/qt_driver.h>

#include <QCoreApplication>
#include <QTimer>

#include <iostream>

using namespace loopscope;

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    QTimer heartbeat;
    heartbeat.callOnTimeout([] { std::cout << "Qt is still responsive\n"; });
    heartbeat.start(50);

    QtDriver driver;
    Loop loop(driver);
    loop.on("count-primes", [](const Event &event, Job &job) {
        const int limit = std::stoi(event.data);
        const std::stop_token stop = job.stopToken();
        int primes = 0;
        for (int number = 2; number < limit && !stop.stop_requested(); ++number) {
            int divisor = 2;
            while (divisor * divisor <= number && number % divisor != 0)
                ++divisor;
            primes += divisor * divisor > number ? 1 : 0;
        }
        return std::to_string(primes) + " primes";
    });

    loop.dispatch({"count-primes", "1000000", Mode::Worker}, [](const Result &result) {
        std::cout << result.output.text << '\n'; // back on Qt's main thread
        QCoreApplication::quit();
    });
    return QCoreApplication::exec();
}
