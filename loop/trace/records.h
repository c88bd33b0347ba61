#pragma once

#include <loopscope/observer.h>

#include <optional>
#include <string>
#include <vector>

namespace loopscope {

/// People notice input that is this late.
constexpr Duration stallThreshold = std::chrono::milliseconds(50);

enum class StallKind : std::uint8_t { LongHandler, Flood };

constexpr const char *kindName(StallKind kind)
{
    return kind == StallKind::LongHandler ? "handler" : "flood";
}

/// An interval in which the UI thread could not take input.
struct Stall {
    TimePoint start{};
    TimePoint end{};
    StallKind kind = StallKind::LongHandler;
    std::string culprit{};
    JobId job = Span::noJob; ///< The culprit, if it is a job.

    Duration duration() const { return end - start; }
    bool operator==(const Stall &) const = default;
};

struct Pause {
    TimePoint start{};
    TimePoint end{}; ///< The epoch while it lasts.

    bool operator==(const Pause &) const = default;
};

/// Figures for the whole run. They stay exact when records are dropped or evicted.
struct Totals {
    std::uint64_t jobs = 0; ///< Delivered.
    std::uint64_t refused = 0;
    std::uint64_t stalls = 0;
    std::uint64_t dropped = 0;
    Duration blocked{};
    Duration lastBlocked{};
    Duration worstBlocked{};
    Duration stalled{};
    Duration worstStall{};
    Duration paused{};
    TimePoint start{};
    TimePoint end{}; ///< The last activity.

    void count(const Stall &stall);
    bool operator==(const Totals &) const = default;
};

/// A batch from a recorder, a message from a watched program, or a whole saved trace.
struct Records {
    std::vector<JobRecord> jobs{}; ///< The latest record of each.
    std::vector<Span> spans{};
    std::vector<Stall> stalls{};
    std::vector<Pause> pauses{};
    std::optional<Stall> stallUnderWay{};
    Totals totals{};
    Load load{};
    /// Set if these describe somebody else's program, whose "jobs" are its slower events.
    std::string program{};

    bool operator==(const Records &) const = default;
};

} // namespace loopscope
