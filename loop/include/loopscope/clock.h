#pragma once

#include <chrono>

namespace loopscope {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;
using TimePoint = Clock::time_point;

} // namespace loopscope
