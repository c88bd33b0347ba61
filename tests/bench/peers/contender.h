#pragma once

#include <ctime>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace loopscope::bench {

/// Nanoseconds.
struct Cost {
    double wall = 0;
    double cpu = 0;
};

/// One library doing one case. `run` gives the cost of each operation.
struct Entry {
    std::string caseName;
    std::string library;
    std::function<Cost(int size)> run;
};

std::vector<Entry> ourEntries();
std::vector<Entry> qtEntries();
std::vector<Entry> libuvEntries();
std::vector<Entry> asioEntries();
std::vector<Entry> downloadEntries();

constexpr int workers = 4;

inline double readClock(clockid_t clock = CLOCK_MONOTONIC)
{
    timespec time{};
    ::clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

/// Times `work` after a run that lets its buffers grow. It must bring `done` from 0 to `count`.
Cost timeEach(int count, int &done, const auto &work, clockid_t cpuClock = CLOCK_PROCESS_CPUTIME_ID)
{
    Cost cost;
    for (int pass = 0; pass < 2; ++pass) {
        done = 0;
        const Cost start{readClock(), readClock(cpuClock)};
        work();
        cost = {(readClock() - start.wall) / count, (readClock(cpuClock) - start.cpu) / count};
        if (done != count)
            throw std::logic_error("a contender did not do all of its work");
    }
    return cost;
}

} // namespace loopscope::bench
