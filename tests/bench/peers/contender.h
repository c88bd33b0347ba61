#pragma once

#include "tests/support/pipe.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <deque>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace loopscope::bench {

/// One library's way of doing one case. `run` gives nanoseconds for each of `size` operations.
struct Entry {
    std::string caseName;
    std::string library;
    std::function<double(int size)> run;
};

std::vector<Entry> ourEntries();
std::vector<Entry> qtEntries();
std::vector<Entry> libuvEntries();
std::vector<Entry> asioEntries();
std::vector<Entry> downloadEntries();

constexpr int workers = 4;
constexpr int roundTrips = 20'000;

inline double readClock(clockid_t clock = CLOCK_MONOTONIC)
{
    timespec time{};
    ::clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

/// Times `work(done)` after two runs that let its buffers grow. It must count `size` operations in
/// `done`.
double timeEach(int size, const auto &work, clockid_t clock = CLOCK_MONOTONIC)
{
    double time = 0;
    for (int pass = 0; pass < 3; ++pass) {
        int done = 0;
        const double start = readClock(clock);
        work(done);
        time = readClock(clock) - start;
        if (done != size)
            throw std::logic_error("a contender did not do all of its work");
    }
    return time / size;
}

/// The median time between calls of `lap()`.
class Laps {
public:
    explicit Laps(int count) : m_count(static_cast<std::size_t>(count)) { m_laps.reserve(m_count); }

    /// False once there are enough.
    bool lap()
    {
        const double now = readClock();
        m_laps.push_back(now - std::exchange(m_last, now));
        return m_laps.size() < m_count;
    }

    double median()
    {
        std::ranges::sort(m_laps);
        return m_laps.at(m_count / 2);
    }

private:
    std::size_t m_count;
    std::vector<double> m_laps;
    double m_last = readClock();
};

/// Timeouts of 10 to 70 s, in no order.
inline std::chrono::milliseconds farDelay(int index)
{
    return std::chrono::milliseconds(10'000 + index * 7919L % 60'000);
}

/// Delays of up to 100 ms, in no order.
inline std::chrono::milliseconds nearDelay(int index)
{
    return std::chrono::milliseconds(index * 7919L % 100);
}

/// Two sockets that pass a byte back and forth, and others that stay silent.
class PingPong {
public:
    explicit PingPong(int idle)
    {
        for (int pair = 0; pair < 1 + idle / 2; ++pair) {
            const Pipe &pipe = m_pairs.emplace_back(Pipe::Socket);
            sockets.insert(sockets.end(), {pipe.reader(), pipe.writer()});
        }
    }

    void serve() const { m_pairs.front().write("x"); }

    /// Answers on a readable socket. False once `done` has reached `trips`.
    bool answer(int socket, int &done, int trips = roundTrips) const
    {
        char byte = 0;
        if (::read(socket, &byte, 1) != 1)
            return true;
        return (socket == sockets[0] || ++done < trips) && ::write(socket, &byte, 1) == 1;
    }

    std::vector<int> sockets; ///< The first two play.

private:
    std::deque<Pipe> m_pairs;
};

} // namespace loopscope::bench
