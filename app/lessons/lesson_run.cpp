#include "lesson_run.h"

#include <QTimer>

namespace loopscope {

namespace {

constexpr int checkIntervalMs = 25;

QString firstFailure(const History &trace)
{
    for (const JobRecord &job : trace.jobs) {
        if (job.stage == Stage::Done && job.outcome == Outcome::Failed)
            return Lesson::tr("The lesson could not run, because %1 failed: %2")
                .arg(QString::fromStdString(trace.nameOf(job.id)),
                     QString::fromStdString(job.note));
    }
    return {};
}

} // namespace

LessonRun::LessonRun(const Lesson &lesson, Half half, ThreadWatcher &watcher,
                     std::function<void(const QString &)> onEnd)
    : m_session((half == Problem ? lesson.problem : lesson.fix).options), m_watcher(watcher),
      m_usualRecorder(watcher.redirect(*m_session.recorder())), m_onEnd(std::move(onEnd))
{
    // A moment later, so that the window has shown what is about to happen before it freezes.
    QTimer::singleShot(2 * checkIntervalMs, this, [this, &lesson, half] {
        (half == Problem ? lesson.problem : lesson.fix).start(m_session.loop());
        m_check.start(checkIntervalMs, this);
    });
}

LessonRun::~LessonRun()
{
    m_watcher.redirect(m_usualRecorder);
}

// A script may be between two jobs, and a stall is recorded only after its job. So the run is over
// once no job is left and a whole interval has brought no record.
void LessonRun::timerEvent(QTimerEvent * /*event*/)
{
    const Snapshot current = trace()->snapshot();
    const bool over =
        std::exchange(m_lastRevision, current.revision) == current.revision && !current.isMoving;
    if (!over)
        return;
    m_check.stop();
    std::exchange(m_onEnd, {})(firstFailure(*current));
}

} // namespace loopscope
