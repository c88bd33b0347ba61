#pragma once

#include "records.h"

#include <deque>
#include <map>
#include <optional>
#include <string>

namespace loopscope {

/// The recent history of one run, built from records. The oldest entries make way for new ones.
class Trace {
public:
    static constexpr std::size_t maxJobs = 100'000;
    static constexpr std::size_t maxSpans = 200'000;
    static constexpr std::size_t maxStalls = 10'000; ///< And as many pauses.

    void add(Records records);
    /// Ends the run, so that its clock stands still. A stall under way counts up to `time`.
    void finish(TimePoint time);
    /// Forgets all that has ended.
    void clear();
    /// Everything, such that adding it to an empty trace gives this one.
    Records records() const;

    /// By id, including those that have not ended.
    const std::deque<JobRecord> &jobs() const { return m_jobs; }
    /// These are never evicted.
    const std::map<JobId, JobRecord> &activeJobs() const { return m_active; }
    /// Those of the UI thread are in order of time.
    const std::deque<Span> &spans() const { return m_spans; }
    const std::deque<Stall> &stalls() const { return m_stalls; }
    const std::deque<Pause> &pauses() const { return m_pauses; }
    const Totals &totals() const { return m_totals; }
    const Load &load() const { return m_load; }
    const std::string &program() const { return m_program; }

    const JobRecord *find(JobId id) const;
    /// Empty if the job is not, or no longer, in the trace.
    std::string nameOf(JobId id) const;
    std::optional<Stall> stallUnderWay() const;
    /// The job whose handler holds the UI thread at this moment.
    const JobRecord *jobOnUiThread() const;
    bool isPaused() const { return !m_pauses.empty() && m_pauses.back().end == TimePoint{}; }
    bool isFinished() const { return m_finished; }
    /// Whether something is under way, so that a picture of the trace changes with time alone.
    bool isMoving() const;
    /// The present while the trace is moving, and its last activity otherwise.
    TimePoint end() const { return isMoving() ? Clock::now() : m_totals.end; }
    /// The share of unpaused time for which callbacks held the UI thread, from 0 to 1.
    double busyShare() const;

    /// Changes whenever the trace does.
    std::uint64_t revision() const { return m_revision; }

private:
    void addJob(JobRecord &&job);
    void addStall(Stall stall);

    std::deque<JobRecord> m_jobs;
    std::map<JobId, JobRecord> m_active;
    std::deque<Span> m_spans;
    std::deque<Stall> m_stalls;
    std::deque<Pause> m_pauses;
    std::optional<Stall> m_stallUnderWay;
    Totals m_totals;
    Load m_load;
    std::string m_program;
    bool m_finished = false;
    std::uint64_t m_revision = 0;
};

} // namespace loopscope
