#pragma once

#include "app/tasks/session.h"
#include "lesson.h"
#include "loop/probe/thread_watcher.h"

#include <QBasicTimer>

namespace loopscope {

/// One half of a lesson, on a loop of its own, so that the user's loop and its figures stay as they
/// were. Destroying it ends the run.
class LessonRun : public QObject {
public:
    /// `onEnd` gets an error, or an empty string. It may destroy the run.
    LessonRun(const Lesson &lesson, Half half, ThreadWatcher &watcher,
              std::function<void(const QString &)> onEnd);
    ~LessonRun() override;

    const std::shared_ptr<Recorder> &trace() const { return m_session.recorder(); }

protected:
    void timerEvent(QTimerEvent *event) override;

private:
    Session m_session;
    ThreadWatcher &m_watcher;
    Recorder &m_usualRecorder;
    std::function<void(const QString &)> m_onEnd;
    QBasicTimer m_check;
    std::uint64_t m_lastRevision = 0;
};

} // namespace loopscope
