#pragma once

#include "moment.h"

#include <string>
#include <vector>

namespace loopscope {

/// The stalls that have one `groupName()`.
struct Culprit {
    std::string name{};
    StallKind kind = StallKind::LongHandler; ///< Of its worst stall.
    int stalls = 0;
    Duration total{};
    Duration worst{};
    Subject worstStall{};

    bool operator==(const Culprit &) const = default;
};

/// By total stalled time up to that moment, worst first.
std::vector<Culprit> rankCulprits(const Moment &moment);

/// One culprit's total stalled time in two runs. It is zero in a run that lacks the culprit.
struct Change {
    std::string culprit{};
    Duration before{};
    Duration after{};

    bool operator==(const Change &) const = default;
};

/// The largest difference comes first.
std::vector<Change> compareCulprits(const Moment &before, const Moment &after);

} // namespace loopscope
