#pragma once

#include "loop/vocabulary/preferences.h"
#include "loop/vocabulary/task_values.h"

#include <QWidget>

namespace loopscope {

class DownloadPanel;
class ModeSwitch;
class TaskInputs;

/// The left side of the window: all that submits a task, and the widgets that feel a freeze.
class TaskPanel : public QWidget {
    Q_OBJECT

public:
    explicit TaskPanel(const QList<TaskInfo> &tasks);

    /// Asks for the task with the mode and inputs shown.
    void submit(const QString &task);
    TaskRequest requestFor(const QString &task) const;

    ModeSwitch &modeSwitch() const { return *m_mode; }
    TaskInputs &inputs() const { return *m_inputs; }
    DownloadPanel &downloads() const { return *m_downloads; }

    void restore(const Preferences &preferences);
    void store(Preferences &preferences) const;

signals:
    void taskRequested(const loopscope::TaskRequest &request);

private:
    ModeSwitch *m_mode;
    TaskInputs *m_inputs;
    DownloadPanel *m_downloads = nullptr;
};

} // namespace loopscope
