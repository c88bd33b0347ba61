#pragma once

#include "trace.h"

#include <optional>
#include <string>
#include <vector>

namespace loopscope {

/// Who held up whom.
struct Blame {
    enum class Kind : std::uint8_t {
        Nothing,   ///< Nobody waited and nothing stalled.
        Prompt,    ///< The victim was hardly held up at all.
        Behind,    ///< The victim waited while the culprit held the UI thread.
        ForWorker, ///< The victim waited for the worker that the culprit had.
        InQueue,   ///< The victim waited, but for no one thing.
        Froze,     ///< The culprit stalled the UI thread, and no job was waiting.
        Flooded    ///< Likewise, with many short events.
    };

    Kind kind = Kind::Nothing;
    Duration time{};
    std::string victim{};
    std::string culprit{};
    /// The culprit, if it ran on the UI thread by choice and could run on a worker instead.
    std::optional<JobId> movable{};
};

/// Explains `job`, or with none the latest long wait or stall.
Blame findBlame(const Trace &trace, std::optional<JobId> job = {});

struct Culprit {
    std::string name{};
    StallKind kind = StallKind::LongHandler; ///< Of its worst stall.
    int stalls = 0;
    Duration total{};
    Duration worst{};

    bool operator==(const Culprit &) const = default;
};

/// By total stalled time, worst first. Jobs with one key count as one culprit.
std::vector<Culprit> rankCulprits(const Trace &trace);

} // namespace loopscope
