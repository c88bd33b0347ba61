#pragma once

#include <loopscope/clock.h>

#include <cstdint>
#include <string>
#include <vector>

namespace loopscope {

/// A place in the code, resolved so that it reads the same where the program is missing.
struct Frame {
    std::string function{}; ///< For stripped code, the module and the offset of the function.
    std::string file{};
    int line = 0;
    std::string module{}; ///< A file name, or "Python" or "QML".
    bool own = false;     ///< The program's own code, as opposed to a library's.
    /// Where the function begins, if its name does not tell it from others, as with a lambda.
    int firstLine = 0;

    bool isInSameFunction(const Frame &other) const
    {
        return function == other.function && module == other.module && file == other.file &&
               firstLine == other.firstLine;
    }
    auto operator<=>(const Frame &) const = default;
};

/// Places in a history's tables.
using FrameId = std::uint32_t;
using StackId = std::uint32_t;
constexpr StackId noStack = ~StackId{0};

/// No stack has more frames than this.
constexpr std::size_t maxStackDepth = 2000;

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

/// Another thread of the program, as it was most often seen while the stalled one waited.
struct OtherThread {
    std::string name{};
    bool isAwaited = false;   ///< It is known to hold the lock, or to be the one that is joined.
    std::string waitingFor{}; ///< Empty if it was computing.
    StackId stack = noStack;  ///< None if it could not be sampled.

    bool operator==(const OtherThread &) const = default;
};

/// What the thread did during a stall. The three times add up to the stall's duration.
struct Profile {
    Duration cpu{};
    Duration waiting{};
    Duration starved{};       ///< Ready to run, with no core free.
    std::string waitingFor{}; ///< The longest wait. It completes "waiting for".
    /// Heaviest first. Time in which nothing was sampled has no stack.
    std::vector<StackTime> stacks{};
    /// The one that it waited for, or if that is not known all the others, likeliest first.
    std::vector<OtherThread> threads{};
    /// Sentences on what is missing and what would bring it, such as debug symbols.
    std::vector<std::string> notes{};

    Duration total() const { return cpu + waiting + starved; }
    bool operator==(const Profile &) const = default;
};

} // namespace loopscope
