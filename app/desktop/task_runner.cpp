#include "task_runner.h"

#include "app/tasks/task.h"

namespace loopscope {

namespace {

// Small enough that a user can fill the queue and see it refuse.
constexpr Limits windowLimits{.jobs = 1000, .timers = 5000};
// A frozen window cannot hear Cancel, so something else has to end a transfer that drags on.
constexpr Duration uiThreadTimeLimit = std::chrono::seconds(15);

} // namespace

TaskRunner::TaskRunner() : m_onUiThread(2 * windowLimits.jobs), m_session({.limits = windowLimits})
{
}

TaskRunner::~TaskRunner()
{
    m_session.loop().shutdown(); // while its results can still be signalled
}

void TaskRunner::submit(const TaskRequest &request, std::optional<TimePoint> askedAt)
{
    const bool onUiThread = request.mode == Mode::Sync;
    Event event =
        eventFor(request, {.total = onUiThread ? std::optional(uiThreadTimeLimit) : std::nullopt});
    event.askedAt = askedAt;
    const Admission<JobId> job = m_session.loop().dispatch(
        std::move(event), [this](const Result &result) { emit ended(result); },
        [this](JobId id, Progress progress) { emit progressed(id, progress); });
    if (!job)
        return;
    if (onUiThread)
        m_onUiThread.insert(static_cast<std::uint64_t>(job.id()), new TaskRequest(request));
    emit accepted(job.id(), request);
}

bool TaskRunner::rerunOnWorker(JobId job)
{
    const TaskRequest *original = m_onUiThread.object(static_cast<std::uint64_t>(job));
    if (!original)
        return false;
    TaskRequest request = *original;
    request.mode = Mode::Worker;
    request.delay = {};
    submit(request);
    return true;
}

} // namespace loopscope
