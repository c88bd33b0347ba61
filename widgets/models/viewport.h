#pragma once

#include "loop/trace/trace.h"

#include <optional>

namespace loopscope {

struct TimeRange {
    TimePoint start;
    TimePoint end;

    Duration length() const { return end - start; }
};

/// The part of a trace that the timeline shows.
class Viewport {
public:
    /// While following, this ends at the latest activity: an idle window has nothing to redraw.
    TimeRange range(const Trace &trace) const;
    bool isFollowing() const { return !m_end; }

    void follow() { m_end.reset(); }
    void fit(const Trace &trace);
    /// `factor` below 1 zooms in. `anchor`, from 0 to 1, is the place that stays still.
    void zoom(const Trace &trace, double factor, double anchor);
    /// By a share of the width; positive is later.
    void pan(const Trace &trace, double share);
    /// Brings the job into view, if no part of it is.
    void reveal(const Trace &trace, const JobRecord &job);

private:
    void moveTo(const Trace &trace, TimePoint end);

    Duration m_length = std::chrono::seconds(10);
    std::optional<TimePoint> m_end;
};

} // namespace loopscope
