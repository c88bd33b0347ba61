#pragma once

#include <loopscope/clock.h>

#include <cstdint>
#include <string>
#include <vector>

namespace loopscope {

/// A place in the code, resolved so that it reads the same where the program is missing.
struct Frame {
    std::string function{};
    std::string file{};
    int line = 0;
    std::string module{};

    auto operator<=>(const Frame &) const = default;
};

/// Places in a history's tables.
using FrameId = std::uint32_t;
using StackId = std::uint32_t;
constexpr StackId noStack = ~StackId{0};

/// A stack is its innermost frame and the stack of its caller, which comes earlier in the table.
struct StackNode {
    FrameId frame = 0;
    StackId caller = noStack;

    bool operator==(const StackNode &) const = default;
};

struct StackTime {
    StackId stack = noStack;
    Duration time{};

    bool operator==(const StackTime &) const = default;
};

/// What the thread did during a stall.
struct Profile {
    Duration cpu{};
    Duration waiting{};
    Duration starved{};
    std::string waitingFor{};
    std::vector<StackTime> stacks{};

    bool operator==(const Profile &) const = default;
};

} // namespace loopscope
