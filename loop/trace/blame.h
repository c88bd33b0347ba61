#pragma once

#include "moment.h"

#include <optional>

namespace loopscope {

/// Who held up whom.
struct Blame {
    enum class Kind : std::uint8_t {
        Nothing,    ///< Nobody waited and nothing stalled.
        Prompt,     ///< The victim was hardly held up at all.
        Behind,     ///< The victim waited while the culprit held the UI thread.
        ForWorker,  ///< The victim waited for the worker that the culprit had.
        ForWorkers, ///< Likewise, behind many.
        InQueue,    ///< The victim waited, but for no one thing.
        Stalled     ///< The culprit stalled the UI thread, and no job had waited for it.
    };

    Kind kind = Kind::Nothing;
    Duration time{};
    Subject victim{};
    Cause culprit{};
    /// The stall that the culprit caused, as far as it had come.
    std::optional<Stall> stall{};
    /// The culprit, if it ran on the UI thread by choice and could run on a worker instead.
    std::optional<JobId> movable{};
};

/// Explains `chosen`, or with none what matters most at that moment: the latest long wait or stall
/// of a job, unless some other stall since then was longer.
Blame findBlame(const Moment &moment, Subject chosen = {});

} // namespace loopscope
