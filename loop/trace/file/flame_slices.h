#pragma once

#include "loop/trace/history.h"

#include <chrono>
#include <vector>

namespace loopscope {

/// One box of a flame graph, as other viewers of traces draw it.
struct FlameSlice {
    const Frame *frame = nullptr;
    std::chrono::microseconds offset{}; ///< From the start of the stall.
    std::chrono::microseconds length{};
};

/// Callers come before their callees, and lie around them. The boxes are in order of weight, not of
/// time. Those under a two-hundredth of the whole are left out.
std::vector<FlameSlice> flameSlices(const History &history, const Profile &profile);

} // namespace loopscope
