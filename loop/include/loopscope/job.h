#pragma once

#include <loopscope/callback.h>
#include <loopscope/event.h>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

namespace loopscope {

namespace detail {
class JobState;
}

/// A handler's view of the job that it is running. Use it on the thread that runs the job.
class Job {
public:
    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;

    JobId id() const;
    /// Set by a cancel. Its stop callbacks run on the canceller's thread and should only wake.
    std::stop_token stopToken() const;
    /// Cheap to call often: only the latest value is delivered.
    void report(Progress progress);
    /// The point of no return; call it just before making output visible.
    /// False: the job was cancelled, so publish nothing. True: every later cancel fails.
    [[nodiscard]] bool commit();

private:
    friend class detail::JobState;
    explicit Job(detail::JobState &state) : m_state(state) {}

    detail::JobState &m_state;
};

/// A non-blocking handler's duty to answer. Dropping it fails the job. Loop's thread only.
/// The first answer counts; once the job is answered or cancelled, further calls do nothing.
class Reply {
public:
    Reply(Reply &&other) noexcept = default;
    Reply &operator=(Reply &&other) noexcept;
    ~Reply();

    Job &job() const;
    void succeed(Output output = {});
    void fail(std::string error);
    /// Answers with what `step` returns or throws on a worker, for an ending that would block.
    /// It runs even for a cancelled job, so that it can clean up.
    void finishOnWorker(std::function<Output(Job &)> step);
    /// `release` runs on the loop's thread after a cancel, before the result is delivered.
    void onCancel(Callback release);

private:
    friend class detail::JobState;
    explicit Reply(std::shared_ptr<detail::JobState> state) : m_state(std::move(state)) {}

    std::shared_ptr<detail::JobState> m_state;
};

/// Runs on the loop's thread or on workers, several at once. Throwing fails the job.
using Handler = std::function<Output(const Event &, Job &)>;
/// Runs on the loop's thread. Posts, timers and watches that it makes belong to the job: their
/// time counts as blocked, and their exceptions fail it. Its repeating timers end with the job, and
/// if the job fails or is cancelled, so does all the rest.
using NonBlockingHandler = std::function<void(const Event &, Reply)>;
using ResultCallback = std::function<void(const Result &)>;
using ProgressCallback = std::function<void(JobId, Progress)>;
using OffloadCallback = std::function<void(Outcome)>;

} // namespace loopscope
