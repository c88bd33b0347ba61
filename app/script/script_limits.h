#pragma once

#include "loop/trace/script_records.h"

#include <optional>

namespace loopscope {

/// A script that passes one of these is stopped. Only `steps` is not such a limit.
struct ScriptLimits {
    std::optional<Duration> wholeRun{};
    Duration hold = std::chrono::seconds(15); ///< Of the UI thread, at a time.
    std::size_t memoryBytes = 512UL << 20;
    std::size_t consoleLines = 50'000;
    std::size_t consoleBytes = 5'000'000;
    std::size_t waiting = 100'000;        ///< Timers, posts and jobs.
    std::size_t steps = ScriptStep::most; ///< How many to record.
};

} // namespace loopscope
