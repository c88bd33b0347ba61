#pragma once

#include "app/script/script_run.h"
#include "input_clock.h"
#include "loop/probe/thread_watcher.h"
#include "task_runner.h"
#include "watch_controller.h"
#include "widgets/window/main_window.h"

#include <QThreadPool>

#include <memory>

namespace loopscope {

/// The windowed program: it owns the loop, the window and what else is running, and wires them up.
class Desktop : public QObject {
    Q_OBJECT

public:
    explicit Desktop(const Preferences &preferences);
    ~Desktop() override;

    MainWindow &window() { return m_window; }
    TaskRunner &runner() { return m_runner; }
    WatchController &watching() { return m_watching; }

    /// These two read and write on another thread, and tell the user how it went. Two traces open
    /// as a comparison.
    void open(const QStringList &paths);
    void save(const Recorder &run, const QString &path);
    /// The two halves of `open()`. The first throws `Failure`.
    static Runs load(const QStringList &paths);
    void showSaved(const Runs &runs, const QStringList &paths);

    /// Until `endOtherRun()`, input is recorded as `run`'s, and the window's own loop is paused:
    /// one of its jobs would otherwise freeze the thread and spoil that run's figures.
    void beginOtherRun(std::shared_ptr<Recorder> run);
    void endOtherRun();

private:
    void connectLoop();
    void runLesson(int index, Half half);
    /// `work` runs on another thread and gives what is then to run on this one.
    void inBackground(std::function<std::function<void()>()> work);

    TaskRunner m_runner;
    ThreadWatcher m_watcher;
    InputClock m_inputClock;
    MainWindow m_window;
    WatchController m_watching;
    std::unique_ptr<ScriptRun> m_lessonRun;
    Measures m_problem;
    QThreadPool m_files; // not our loop's workers: a pause must not hold a save back
};

} // namespace loopscope
