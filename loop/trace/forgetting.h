#pragma once

// How a history stays within its limits: records that have ended make way, oldest first.

#include "history.h"

namespace loopscope {

/// When the record stopped mattering to any later moment. The epoch if it has not ended.
template <class T> TimePoint endOf(const T &record)
{
    if constexpr (std::same_as<T, Stall>)
        return record.underWay ? TimePoint{} : record.end;
    else if constexpr (requires { record.ended; })
        return record.ended;
    else if constexpr (requires { record.end; })
        return record.end;
    else
        return record.time;
}

/// Keeps at least `limit` records. It forgets a batch at a time, and says whether it did.
template <class T> bool makeRoom(History &history, Series<T> &series, std::size_t limit)
{
    const std::size_t batch = limit / 32;
    if (series.size() < limit + batch)
        return false;
    const void *list = &series;
    const bool counts = list != &history.workerSpans && list != &history.startups;
    std::size_t excess = batch;
    const auto forget = [&](const T &record) {
        if (excess == 0 || endOf(record) == TimePoint{})
            return false;
        --excess;
        history.keptSince = std::max(history.keptSince, endOf(record));
        if constexpr (requires { history.forgotten.count(record); }) {
            if (counts)
                history.forgotten.count(record);
        }
        return true;
    };
    series.removeIf(forget, batch);
    return true;
}

/// For Clear. The origin goes back to the oldest job or timer that stays, so no time is negative.
void forgetWhatHasEnded(History &history, TimePoint now);

} // namespace loopscope
