#include "task_panel.h"

#include "download_panel.h"
#include "mode_switch.h"
#include "task_inputs.h"
#include "widgets/style/controls.h"
#include "widgets/style/pulse.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace loopscope {

namespace {

QWidget *makeFeelers()
{
    auto *typing = named(new QLineEdit, "typing", TaskPanel::tr("Field to try typing in"));
    typing->setPlaceholderText(TaskPanel::tr("Try typing here during a task"));
    auto *feelers = new QWidget;
    auto *layout = new QGridLayout(feelers);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(3);
    layout->addWidget(new Pulse, 0, 0, 2, 1);
    layout->addWidget(makeLabel(TaskPanel::tr("The pulse stops when the UI thread does"), "note"),
                      0, 1);
    layout->addWidget(typing, 1, 1);
    return makeCard(feelers, 8);
}

} // namespace

TaskPanel::TaskPanel(const QList<TaskInfo> &tasks)
    : m_mode(new ModeSwitch), m_inputs(new TaskInputs)
{
    auto *buttons = new QGridLayout;
    for (const TaskInfo &task : tasks) {
        QPushButton *button = makeButton(task.label, task.name);
        button->setToolTip(task.hint);
        connect(button, &QPushButton::clicked, this, [this, name = task.name] { submit(name); });
        if (task.name == u"download") {
            m_downloads = new DownloadPanel(button);
        } else {
            button->setMinimumHeight(fontMetrics().height() * 9 / 4);
            buttons->addWidget(button, buttons->count() / 3, buttons->count() % 3);
        }
    }
    connect(m_inputs, &TaskInputs::submitted, this, &TaskPanel::submit);
    connect(m_downloads, &DownloadPanel::retryRequested, this, [this](const QString &target) {
        TaskRequest request = requestFor("download");
        request.target = target;
        emit taskRequested(request);
    });

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(makeLabel(tr("Run tasks on"), "heading"));
    layout->addWidget(m_mode);
    layout->addLayout(buttons);
    layout->addWidget(m_inputs);
    layout->addSpacing(6);
    layout->addWidget(makeLabel(tr("Downloads"), "heading"));
    layout->addWidget(m_downloads, 1);
    layout->addWidget(makeFeelers());
    setFixedWidth(fontMetrics().horizontalAdvance(u'x') * 45);
}

void TaskPanel::submit(const QString &task)
{
    emit taskRequested(requestFor(task));
}

TaskRequest TaskPanel::requestFor(const QString &task) const
{
    TaskRequest request{.task = task, .mode = m_mode->mode()};
    m_inputs->fill(request);
    if (task == u"download") {
        request.target = m_downloads->target();
        request.output = m_downloads->folder() + u'/';
    }
    return request;
}

void TaskPanel::restore(const Preferences &preferences)
{
    m_mode->setMode(preferences.mode);
    m_inputs->restore(preferences);
    m_downloads->setFolder(preferences.downloadFolder);
}

void TaskPanel::store(Preferences &preferences) const
{
    preferences.mode = m_mode->mode();
    m_inputs->store(preferences);
    preferences.downloadFolder = m_downloads->folder();
}

} // namespace loopscope
