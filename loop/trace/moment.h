#pragma once

#include "history.h"

#include <optional>
#include <vector>

namespace loopscope {

/// A history as it stood at one time. Live is the moment at its present.
///
/// A replay knows two things that nobody could see live: input that lay in the window system's
/// queue, and which callback is running.
class Moment {
public:
    /// With no `time`, the present. A time outside what is kept becomes the nearest inside.
    explicit Moment(Snapshot snapshot, std::optional<TimePoint> time = {});

    const History &history() const { return *m_snapshot; }
    const Snapshot &snapshot() const { return m_snapshot; }
    TimePoint time() const { return m_time; }
    bool isReplay() const { return m_isReplay; }

    /// Those that had not ended, by id. For how they stood, ask each for `at(time())`.
    std::vector<const JobLife *> activeJobs() const;
    std::vector<const Pending *> pending() const;
    Load load() const;
    bool isPaused() const;
    /// The one that began last of the stalls that were under way, as far as it had come.
    std::optional<Stall> stall() const;
    std::optional<Stall> startup() const;
    const Gap *gap() const;
    /// What held the UI thread, if anything did. It may end after this moment.
    std::optional<Span> running() const;
    /// Likewise, in a loop that is not ours.
    const Pass *pass() const;

    /// Of all that had ended, with the part that had passed of what was under way. The worst wait
    /// takes in a script's timers and posts.
    Totals totals() const;
    /// The share of unpaused time for which callbacks had held the UI thread, from 0 to 1.
    double busyShare(const Totals &totals) const;

    /// The stall as far as it had come. Nothing if it was not yet long enough to be one.
    std::optional<Stall> soFar(const Stall &stall) const;

private:
    const Pause *pause() const;
    std::optional<Stall> underWay(const Series<Stall> &stalls) const;
    Totals endedTotals() const;
    Duration waitedSoFar(const JobLife &job) const;
    Duration worstUncountedWait() const;

    Snapshot m_snapshot;
    TimePoint m_time;
    bool m_isReplay;
};

/// Where the time cursor stops next: at the end of a callback or a pass, or at a script's step.
std::optional<TimePoint> stopAfter(const History &history, TimePoint time);
std::optional<TimePoint> stopBefore(const History &history, TimePoint time);

} // namespace loopscope
