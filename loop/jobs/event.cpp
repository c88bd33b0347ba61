#include <loopscope/event.h>

#include <array>

namespace loopscope {

std::string jobName(std::string_view key, JobId id)
{
    return std::string(key) + '-' + std::to_string(static_cast<std::uint64_t>(id));
}

const char *modeName(Mode mode)
{
    constexpr std::array names{"sync", "worker", "nonblocking"};
    return names.at(static_cast<std::size_t>(mode));
}

const char *outcomeName(Outcome outcome)
{
    constexpr std::array names{"succeeded", "failed", "cancelled"};
    return names.at(static_cast<std::size_t>(outcome));
}

} // namespace loopscope
