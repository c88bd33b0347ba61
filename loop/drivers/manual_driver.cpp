#include <loopscope/manual_driver.h>

#include <algorithm>

namespace loopscope {

bool ManualDriver::wait()
{
    const std::optional<TimePoint> next = deadline();
    if (!sleep(next ? 0 : -1) && next)
        m_now = std::max(now(), *next);
    return true;
}

} // namespace loopscope
