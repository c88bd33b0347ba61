#pragma once

#include "loop/trace/shared_trace.h"
#include "loop/vocabulary/lesson_values.h"
#include "loop/vocabulary/preferences.h"
#include "loop/vocabulary/task_values.h"

#include <QMainWindow>
#include <QTimer>

#include <memory>

class QFrame;
class QLabel;
class QStackedWidget;

namespace loopscope {

class LessonView;
class TaskPanel;
class TraceView;

/// Shows values and emits requests. It knows nothing of the loop or the network.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const QList<TaskInfo> &tasks, const QList<LessonText> &lessons,
               std::shared_ptr<SharedTrace> ownTrace, const Preferences &preferences);

    Preferences preferences() const;

    /// Shows a saved trace or a watched program in place of our own loop, until the user goes back.
    void showOtherTrace(std::shared_ptr<SharedTrace> trace, const QString &banner);
    void setBanner(const QString &text);
    const std::shared_ptr<SharedTrace> &shownTrace() const;
    void showNotice(const QString &text);
    void showError(const QString &text);
    LessonView &lessonView() const { return *m_lessons; }

    void jobAccepted(JobId job, const TaskRequest &request);
    void jobProgressed(JobId job, Progress progress);
    void jobEnded(const Result &result);

signals:
    void taskRequested(const loopscope::TaskRequest &request);
    void cancelRequested(loopscope::JobId job);
    void rerunRequested(loopscope::JobId job);
    void pauseRequested(bool paused);
    void stepRequested();
    void openRequested(const QString &path);
    void saveRequested(const QString &path);
    void watchRequested(const QStringList &command);
    void otherTraceClosed();

protected:
    void changeEvent(QEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    enum class Page : std::uint8_t { OwnLoop, OtherTrace, Lesson };

    QWidget *makeTracePage();
    void showPage(Page page);
    void escape();
    void setPaused(bool paused);
    void refresh();

    // In main_window_menus.cpp.
    void addFileMenu();
    void addLoopMenu(const QList<TaskInfo> &tasks);
    void addViewMenu();
    void addLessonMenu(const QList<LessonText> &lessons);
    void addHelpMenu();
    void askWhatToWatch();
    void showMessage(const QString &title, const QString &text, bool isError);

    std::shared_ptr<SharedTrace> m_ownTrace;
    QString m_theme;
    Page m_page = Page::OwnLoop;
    bool m_paused = false;
    QStackedWidget *m_pages;
    TaskPanel *m_tasks;
    TraceView *m_traceView;
    LessonView *m_lessons;
    QFrame *m_banner;
    QLabel *m_bannerText;
    QLabel *m_notice;
    QList<QAction *> m_loopActions; // which work only while our own loop is shown
    QTimer m_refreshTimer;
    QTimer m_noticeTimer;
};

} // namespace loopscope
