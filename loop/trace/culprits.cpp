#include "culprits.h"

#include <algorithm>
#include <map>

namespace loopscope {

std::vector<Culprit> rankCulprits(const Moment &moment)
{
    std::map<std::string, Culprit> byName;
    const auto count = [&byName](const Stall &stall) {
        Culprit &culprit = byName[groupName(stall.cause)];
        ++culprit.stalls;
        culprit.total += stall.duration();
        if (stall.duration() > culprit.worst) {
            culprit.worst = stall.duration();
            culprit.kind = stall.kind;
            culprit.worstStall = stall;
        }
    };
    for (const Stall &stall : moment.history().stalls) {
        if (!stall.underWay && stall.end <= moment.time())
            count(stall);
        else if (const std::optional<Stall> part = moment.soFar(stall))
            count(*part);
    }

    std::vector<Culprit> ranked;
    for (auto &[name, culprit] : byName) {
        culprit.name = name;
        ranked.push_back(std::move(culprit));
    }
    std::ranges::sort(ranked, {}, [](const Culprit &each) {
        return std::pair(-each.total, std::string_view(each.name));
    });
    return ranked;
}

std::vector<Change> compareCulprits(const Moment &before, const Moment &after)
{
    std::map<std::string, Change> byName;
    for (const Culprit &culprit : rankCulprits(before))
        byName[culprit.name].before = culprit.total;
    for (const Culprit &culprit : rankCulprits(after))
        byName[culprit.name].after = culprit.total;

    std::vector<Change> changes;
    changes.reserve(byName.size());
    for (const auto &[name, change] : byName)
        changes.push_back({name, change.before, change.after});
    std::ranges::sort(changes, {}, [](const Change &each) {
        return std::pair(-std::chrono::abs(each.after - each.before),
                         std::string_view(each.culprit));
    });
    return changes;
}

} // namespace loopscope
