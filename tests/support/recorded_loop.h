#pragma once

#include "compare.h"
#include "loop/trace/shared_trace.h"

#include <loopscope/loop.h>
#include <loopscope/manual_driver.h>

namespace loopscope {

using namespace std::chrono_literals;

/// A real loop on the manual clock, so that its trace holds exact times.
struct RecordedLoop {
    RecordedLoop()
    {
        loop.on("block", [this](const Event &event, Job &) {
            driver.advance(std::any_cast<Duration>(event.details));
            return event.data;
        });
    }

    JobId block(Duration time, const std::string &output = {})
    {
        return loop.dispatch({.key = "block", .data = output, .details = time}).id();
    }

    /// Blocks, and reports that as the watcher of Qt's thread would.
    void stall(Duration time)
    {
        block(time);
        finish();
        shared.recorder().stallEnded(
            {driver.now() - time, driver.now(), StallKind::LongHandler, "our loop"});
    }

    /// Runs all that is queued.
    void finish()
    {
        loop.post([this] { loop.stop(); });
        loop.run();
    }

    Trace trace()
    {
        return shared.read([](const Trace &current) { return current; });
    }

    ManualDriver driver;
    SharedTrace shared{driver.now()};
    Loop loop{driver, {.observer = &shared.recorder()}};
};

} // namespace loopscope
