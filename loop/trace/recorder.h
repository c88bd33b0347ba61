#pragma once

#include "records.h"

#include <mutex>
#include <optional>
#include <unordered_map>

namespace loopscope {

/// A bounded buffer between whoever does the work and whoever looks at it. Any thread.
class Recorder final : public Observer {
public:
    /// Holds up to `capacity` records of each kind between two calls of `take()`.
    explicit Recorder(TimePoint start = Clock::now(), std::size_t capacity = 100'000);

    void jobChanged(const JobRecord &job) override;
    void callbacksRan(std::span<const Span> spans) override;
    void loadChanged(const Load &load) override;
    void pauseChanged(bool paused, TimePoint when) override;
    void stallContinues(const Stall &soFar);
    void stallEnded(const Stall &stall);

    /// What is new since the last call, if anything is.
    std::optional<Records> take();
    void resetTotals(TimePoint start);

private:
    template <class T> void append(std::vector<T> &list, const T &record);
    void count(const JobRecord &job);
    void noteActivity(TimePoint time);

    const std::size_t m_capacity;
    std::mutex m_mutex;
    Records m_batch;
    bool m_changed = true;
    TimePoint m_pausedSince;
    std::uint64_t m_nextNewJob = 0;
    /// Unfinished jobs that a reader will see, and where each may be in the batch.
    std::unordered_map<JobId, std::size_t> m_followed;
};

} // namespace loopscope
