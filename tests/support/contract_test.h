#pragma once

#include "compare.h"

#include <loopscope/loop.h>

#include <functional>
#include <memory>
#include <vector>

namespace loopscope {

using namespace std::chrono_literals;

/// Runs each test function once on each of the three drivers.
class ContractTest : public QObject {
    Q_OBJECT

protected:
    /// Replaces the loop with one that has these options.
    void configure(const LoopOptions &options);
    Loop &loop() { return *m_loop; }
    TimePoint now() const { return m_driver->now(); }

    /// Sleeps between turns, so a wake-up that the loop forgets makes the test hang.
    void runUntil(const std::function<bool()> &condition);
    /// Runs what is ready, and what that makes ready. It never sleeps.
    void settle();
    /// Lets at least that much time pass, without a turn.
    void pass(Duration time);

    /// Dispatches, and keeps the result in `results`.
    JobId submit(Event event, ProgressCallback onProgress = {});
    Result resultOf(Event event);
    /// A callback that adds a character to `order`.
    Callback note(char mark);

    std::vector<Result> results;
    std::string order;

private slots:
    void initTestCase_data();
    void init();
    void cleanup();

private:
    std::unique_ptr<Driver> m_driver;
    std::unique_ptr<Loop> m_loop;
};

} // namespace loopscope
