#pragma once

#include "collector.h"

#include <deque>

namespace loopscope::stacks {

/// What has been collected from a process and not yet used. Nobody knows that a pass is a stall, or
/// a process a program, until it has gone on for a while. When it is full, its older half is
/// thinned out, so it loses detail and keeps proportions.
class Backlog {
public:
    static constexpr std::size_t maxBytes = std::size_t{24} << 20;
    static constexpr std::size_t maxReadings = 4096;

    void add(Harvest harvest);
    /// Gives the samples from `start` to `end`, and forgets the earlier ones too.
    std::vector<Sample> take(TimePoint start, TimePoint end);

    /// The thread's usage at the start or the end of a stall. Between two readings, as much of the
    /// usage as fits is taken to lie within the stall. Nothing if there are no readings.
    std::optional<Usage> usageAtStart(TimePoint start) const;
    std::optional<Usage> usageAtEnd(TimePoint end) const;

    /// Those that have held at any time since then.
    std::vector<std::string> notesSince(TimePoint time) const;
    std::size_t bytes() const { return m_bytes; }

private:
    void thinSamples();

    std::deque<Sample> m_samples;
    std::size_t m_bytes = 0;
    std::deque<Reading> m_readings;
    std::map<std::string, TimePoint> m_notes; // when each last held
};

} // namespace loopscope::stacks
