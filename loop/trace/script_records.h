#pragma once

#include <loopscope/clock.h>

#include <cstdint>
#include <string>

namespace loopscope {

/// The script that a run came from. Its source is empty if there was none.
struct ScriptInfo {
    std::string name{};
    std::string source{};
    std::string guess{};

    bool operator==(const ScriptInfo &) const = default;
};

/// A place where the time cursor can stop inside a callback.
struct ScriptStep {
    enum class Kind : std::uint8_t { Call, Return, OurFunction };

    TimePoint time{};
    Kind kind = Kind::Call;
    std::string function{};
    int line = 0;

    bool operator==(const ScriptStep &) const = default;
};

struct ConsoleLine {
    TimePoint time{};
    std::string text{};
    int line = 0;

    bool operator==(const ConsoleLine &) const = default;
};

} // namespace loopscope
