#pragma once

#include "compare.h"
#include "loop/trace/moment.h"
#include "loop/trace/recorder.h"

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
        recorder->stallChanged({driver.now() - time, driver.now()});
    }

    /// Runs all that is queued.
    void finish()
    {
        loop.post([this] { loop.stop(); });
        loop.run();
    }

    Snapshot snapshot() const { return recorder->snapshot(); }
    Moment present() const { return Moment(snapshot()); }
    /// The moment that long after the start.
    Moment at(Duration offset) const { return Moment(snapshot(), snapshot()->origin + offset); }
    JobLife job(std::uint64_t number) const { return *snapshot()->findJob(JobId{number}); }

    ManualDriver driver;
    std::shared_ptr<Recorder> recorder =
        std::make_shared<Recorder>(RunInfo(), [this] { return driver.now(); });
    Loop loop{driver, {.observer = recorder.get()}};
};

} // namespace loopscope
