#include "desktop.h"

#include "app/system/failure.h"
#include "app/system/trace_file.h"
#include "app/tasks/task.h"
#include "loop/vocabulary/wording.h"
#include "widgets/playground/lesson_view.h"

#include <QFileInfo>

namespace loopscope {

namespace {

template <class Whole, class Part>
QList<Part> partsOf(const std::vector<Whole> &wholes, Part Whole::*part)
{
    QList<Part> parts;
    for (const Whole &whole : wholes)
        parts << whole.*part;
    return parts;
}

} // namespace

Desktop::Desktop(const Preferences &preferences)
    : m_watcher(*m_runner.session().recorder()), m_inputClock(m_runner.session().recorder()),
      m_window(partsOf(allTasks(), &Task::info), bundledLessons(), m_runner.session().recorder(),
               preferences),
      m_watching(m_window)
{
    m_files.setMaxThreadCount(1);
    connectLoop();
    connect(&m_window, &MainWindow::openRequested, this, &Desktop::open);
    connect(
        &m_window, &MainWindow::saveRequested, this,
        [this](const std::shared_ptr<Recorder> &run, const QString &path) { save(*run, path); });
    connect(&m_window.lessonView(), &LessonView::runRequested, this, &Desktop::runLesson);
    connect(&m_window.lessonView(), &LessonView::stopRequested, this, [this] {
        m_lessonRun.reset();
        endOtherRun();
    });
}

Desktop::~Desktop()
{
    m_runner.session().loop().shutdown(); // while the window can still take the results
}

void Desktop::connectLoop()
{
    Loop *loop = &m_runner.session().loop();
    connect(&m_window, &MainWindow::taskRequested, this, [this](const TaskRequest &request) {
        m_runner.submit(request, m_inputClock.inputTime());
    });
    connect(&m_window, &MainWindow::rerunRequested, this, [this](JobId job) {
        if (!m_runner.rerunOnWorker(job))
            m_window.showNotice(tr("That job is too old to run again"));
    });
    connect(&m_window, &MainWindow::cancelRequested, this,
            [loop](JobId job) { loop->cancel(job); });
    connect(&m_window, &MainWindow::pauseRequested, this,
            [loop](bool paused) { paused ? loop->pause() : loop->resume(); });
    connect(&m_window, &MainWindow::stepRequested, this, [loop] { loop->step(); });

    connect(&m_runner, &TaskRunner::accepted, &m_window, &MainWindow::jobAccepted);
    connect(&m_runner, &TaskRunner::progressed, &m_window, &MainWindow::jobProgressed);
    connect(&m_runner, &TaskRunner::ended, &m_window, &MainWindow::jobEnded);
}

void Desktop::beginOtherRun(std::shared_ptr<Recorder> run)
{
    m_runner.session().loop().pause();
    m_inputClock.recordTo(std::move(run));
}

void Desktop::endOtherRun()
{
    m_inputClock.recordTo(m_runner.session().recorder());
    if (!m_window.isPaused())
        m_runner.session().loop().resume();
}

void Desktop::open(const QStringList &paths)
{
    m_window.showNotice(tr("Opening %1…").arg(QFileInfo(paths.last()).fileName()));
    inBackground(
        [this, paths] { return [this, paths, runs = load(paths)] { showSaved(runs, paths); }; });
}

Runs Desktop::load(const QStringList &paths)
{
    Runs runs;
    for (const QString &path : paths)
        runs.push_back(std::make_shared<Recorder>(loadTrace(path)));
    return runs;
}

void Desktop::showSaved(const Runs &runs, const QStringList &paths)
{
    m_window.showNotice({});
    if (runs.size() == 2) {
        m_window.showComparison({tr("Before: %1").arg(QFileInfo(paths[0]).fileName()), {}, runs[0]},
                                {tr("After: %1").arg(QFileInfo(paths[1]).fileName()), {}, runs[1]});
        return;
    }
    m_watching.leave();
    m_window.showOtherTrace(runs[0],
                            tr("This is the saved trace %1. %2")
                                .arg(paths[0], Wording::origin(runs[0]->snapshot()->info)));
}

void Desktop::save(const Recorder &run, const QString &path)
{
    m_window.showNotice(tr("Saving %1…").arg(QFileInfo(path).fileName()));
    inBackground([this, path, history = run.finishedCopy()] {
        saveTrace(history, path);
        return [this, path] { m_window.showNotice(tr("Saved %1").arg(path)); };
    });
}

void Desktop::inBackground(std::function<std::function<void()>()> work)
{
    m_files.start([this, work = std::move(work)] {
        std::function<void()> next;
        try {
            next = work();
        } catch (const std::exception &error) {
            next = [this, message = QString(error.what())] { m_window.showError(message); };
        }
        QMetaObject::invokeMethod(this, next, Qt::QueuedConnection);
    });
}

void Desktop::runLesson(int index, Half half)
{
    const LessonText &lesson = bundledLessons().at(index);
    m_lessonRun.reset();
    m_lessonRun = std::make_unique<ScriptRun>(ScriptFile{lesson.name, lesson.title, lesson.source},
                                              m_watcher, ScriptOptions{.half = half});
    connect(m_lessonRun.get(), &ScriptRun::ended, this,
            [this, &lesson, half](const ScriptEnding &ending) {
                m_lessonRun.reset();
                endOtherRun();
                LessonView &view = m_window.lessonView();
                if (!ending.measures) {
                    view.runFailed(half, ending.error);
                    return;
                }
                if (half == Problem)
                    m_problem = *ending.measures;
                view.runFinished(half, ending.measures->metric,
                                 half == Fix ? verdictOf(lesson, m_problem, *ending.measures)
                                             : QString());
            });
    beginOtherRun(m_lessonRun->recorder());
    m_window.lessonView().runStarted(half, m_lessonRun->recorder());
}

} // namespace loopscope
