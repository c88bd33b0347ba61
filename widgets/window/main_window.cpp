#include "main_window.h"

#include "widgets/playground/lesson_view.h"
#include "widgets/playground/playground_view.h"
#include "widgets/playground/script_run_view.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"
#include "widgets/tasks/download_list.h"
#include "widgets/tasks/download_panel.h"
#include "widgets/tasks/result_pane.h"
#include "widgets/tasks/task_inputs.h"
#include "widgets/tasks/task_panel.h"
#include "widgets/trace/blame_bar.h"
#include "widgets/trace/trace_view.h"

#include <QApplication>
#include <QDropEvent>
#include <QGridLayout>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>

namespace loopscope {

namespace {

using namespace std::chrono_literals;

constexpr auto refreshInterval = 50ms;
constexpr auto minimisedRefreshInterval = 1s;
constexpr int titleBarAllowance = 50;

// Qt tabs in the order of making. This goes by the order of the layouts instead.
void chainFocus(const QLayout *layout, QWidget *&previous)
{
    for (int index = 0; layout && index < layout->count(); ++index) {
        QLayoutItem *item = layout->itemAt(index);
        QWidget *widget = item->widget();
        if (!widget) {
            chainFocus(item->layout(), previous);
        } else if (widget->focusPolicy() & Qt::TabFocus) {
            if (previous)
                QWidget::setTabOrder(previous, widget);
            previous = widget;
        } else if (widget->layout()) {
            chainFocus(widget->layout(), previous);
        } else if (const auto *area = qobject_cast<QScrollArea *>(widget)) {
            chainFocus(area->widget()->layout(), previous);
        } else if (const auto *splitter = qobject_cast<QSplitter *>(widget)) {
            for (int pane = 0; pane < splitter->count(); ++pane)
                chainFocus(splitter->widget(pane)->layout(), previous);
        }
    }
}

} // namespace

MainWindow::MainWindow(const QList<TaskInfo> &tasks, const QList<LessonText> &lessons,
                       std::shared_ptr<Recorder> ownRun, const Preferences &preferences)
    : m_ownRun(std::move(ownRun)), m_usualFont(QApplication::font()), m_theme(preferences.theme),
      m_pages(new QStackedWidget), m_tasks(new TaskPanel(tasks)), m_traceView(new TraceView),
      m_comparison(new ComparisonView), m_bannerText(makeParagraph()),
      m_notice(makeLabel({}, "heading"))
{
    setObjectName("MainWindow");
    setWindowTitle(tr("Loopscope"));
    setAcceptDrops(true);
    applyTheme(m_theme, *this);
    m_tracePage = makeTracePage();
    m_comparisonPage = makeComparisonPage();
    m_pages->addWidget(m_tracePage);
    m_pages->addWidget(m_comparisonPage);
    m_pages->setContentsMargins(12, 8, 12, 10);
    setCentralWidget(m_pages);
    QWidget *previous = nullptr;
    chainFocus(m_pages->layout(), previous);

    addFileMenu();
    addLoopMenu(tasks);
    addViewMenu();
    addReplayMenu();
    addLessonMenu(lessons);
    menuBar()->addAction(tr("&Playground"), this, &MainWindow::playgroundRequested);
    menuBar()->addAction(tr("&Watch"), this, &MainWindow::watchRequested);
    addHelpMenu();
    m_notice->setObjectName("notice");
    m_notice->setContentsMargins(0, 0, 12, 0);
    menuBar()->setCornerWidget(m_notice);

    connect(m_tasks, &TaskPanel::taskRequested, this, [this](const TaskRequest &request) {
        m_traceView->follow();
        emit taskRequested(request);
    });
    connect(&m_tasks->downloads().list(), &DownloadList::cancelRequested, this,
            &MainWindow::cancelRequested);
    const BlameBar *bar = &m_traceView->blameBar();
    connect(bar, &BlameBar::rerunRequested, this, [this](JobId job) {
        m_traceView->follow();
        emit rerunRequested(job);
    });
    connect(bar, &BlameBar::pauseToggled, this, [this] { setPaused(!m_paused); });
    connect(bar, &BlameBar::stepRequested, this, &MainWindow::stepRequested);
    connect(&m_noticeTimer, &QTimer::timeout, this, [this] { showNotice({}); });
    connect(&m_refreshTimer, &QTimer::timeout, this, &MainWindow::refresh);
    m_refreshTimer.start(refreshInterval);

    m_tasks->restore(preferences);
    if (!restoreGeometry(preferences.geometry)) {
        resize(1280, 720);
        if (screen()->availableSize().height() < height() + titleBarAllowance)
            setWindowState(Qt::WindowMaximized);
    }
    showPage(Page::OwnLoop);
    for (int step = 0; step < std::abs(preferences.enlargement); ++step)
        enlarge(preferences.enlargement > 0 ? 1 : -1);
    findChild<QWidget *>("typing")->setFocus();
}

MainWindow::~MainWindow()
{
    if (m_enlargement != 0)
        QApplication::setFont(m_usualFont);
}

QWidget *MainWindow::makeTracePage()
{
    QPushButton *back = makeButton(tr("Back to our own loop"), "closeTrace");
    connect(back, &QPushButton::clicked, this, [this] { showPage(Page::OwnLoop); });
    m_bannerText->setObjectName("banner");
    m_banner = makeBanner(m_bannerText, back);

    auto *sides = new QHBoxLayout;
    sides->setSpacing(12);
    sides->addWidget(m_tasks);
    sides->addWidget(m_traceView, 1);
    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->addWidget(m_banner);
    layout->addLayout(sides, 1);
    return page;
}

Preferences MainWindow::preferences() const
{
    Preferences preferences{
        .geometry = saveGeometry(), .theme = m_theme, .enlargement = m_enlargement};
    m_tasks->store(preferences);
    return preferences;
}

void MainWindow::addLessonPage(LessonView *page)
{
    m_pages->addWidget(m_lessons = page);
    connect(page, &LessonView::leaveRequested, this, &MainWindow::escape);
}

void MainWindow::addPlaygroundPage(PlaygroundView *page)
{
    m_pages->addWidget(m_playground = page);
    connect(page, &PlaygroundView::leaveRequested, this, [this] { showPage(m_underPlayground); });
    connect(page, &PlaygroundView::comparisonRequested, this, &MainWindow::showComparison);
    shareOrderWith(page->runView().log());
    connect(m_saveScript, &QAction::triggered, page, &PlaygroundView::saveRequested);
}

void MainWindow::showPage(Page page)
{
    const Page previous = std::exchange(m_page, page);
    if (previous != page && (previous == Page::Lesson || previous == Page::Playground))
        emit scriptPageLeft();
    if (previous != page && page == Page::Playground)
        m_underPlayground = previous == Page::Lesson ? Page::Lesson : Page::OwnLoop;
    if (previous == Page::OtherTrace && page != Page::OtherTrace)
        emit otherTraceClosed();
    if (page != Page::OtherTrace && m_traceView->run() != m_ownRun)
        m_traceView->setRun(m_ownRun, true);

    m_tasks->setVisible(page != Page::OtherTrace);
    m_banner->setVisible(page == Page::OtherTrace);
    m_comparison->setRuns({});
    if (page == Page::Lesson || page == Page::Playground) {
        setCurrentPage(page == Page::Lesson ? static_cast<QWidget *>(m_lessons) : m_playground);
        m_pages->currentWidget()->setFocus();
    } else {
        setCurrentPage(m_tracePage);
    }
}

void MainWindow::setCurrentPage(QWidget *page)
{
    m_pages->setCurrentWidget(page);
    assignKeys(page == m_playground);
    for (QAction *action : std::as_const(m_loopActions))
        action->setEnabled(m_page == Page::OwnLoop && page == m_tracePage);
}

void MainWindow::showOtherTrace(const std::shared_ptr<Recorder> &run, const QString &banner)
{
    showPage(Page::OtherTrace);
    m_traceView->setRun(run, false);
    m_traceView->findChild<QWidget *>("tabs")->setFocus();
    setBanner(banner);
}

void MainWindow::setBanner(const QString &text)
{
    m_bannerText->setText(text);
}

void MainWindow::addToBanner(QWidget *control)
{
    auto *row = static_cast<QBoxLayout *>(m_banner->layout());
    row->insertWidget(row->count() - 1, control);
}

void MainWindow::showNotice(const QString &text)
{
    int room = width() - 3 * fontMetrics().height(); // a wider notice would widen the window
    for (const QAction *menu : menuBar()->actions())
        room -=
            menuBar()->fontMetrics().horizontalAdvance(menu->text()) + fontMetrics().height() / 2;
    m_notice->setText(m_notice->fontMetrics().elidedText(text, Qt::ElideMiddle, room));
    menuBar()->setCornerWidget(m_notice); // makes the bar fit it anew
    m_noticeTimer.setSingleShot(true);
    if (!text.isEmpty())
        m_noticeTimer.start(8s);
}

void MainWindow::showError(const QString &text)
{
    showNotice({});
    showMessage(tr("Loopscope"), text, true);
}

void MainWindow::jobAccepted(JobId job, const TaskRequest &request)
{
    m_tasks->noteAccepted(job, request);
}

void MainWindow::jobProgressed(JobId job, Progress progress)
{
    m_tasks->downloads().list().noteProgress(job, progress);
}

void MainWindow::jobEnded(const Result &result)
{
    m_tasks->downloads().list().noteResult(result);
    m_traceView->results().noteResult(result);
}

void MainWindow::escape()
{
    if (m_pages->currentWidget() == m_comparisonPage)
        closeComparison();
    else if (m_page == Page::Playground)
        emit m_playground->stopRequested();
    else if (m_page == Page::Lesson)
        showPage(Page::OwnLoop);
    else if (const std::optional<JobId> job = m_traceView->jobToCancel();
             job && m_page == Page::OwnLoop)
        emit cancelRequested(*job);
}

void MainWindow::setPaused(bool paused)
{
    m_paused = paused;
    m_traceView->blameBar().setPaused(paused);
    emit pauseRequested(paused);
}

void MainWindow::refresh()
{
    m_tasks->downloads().list().refresh(*m_ownRun->snapshot());
    m_traceView->refresh();
}

void MainWindow::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::WindowStateChange)
        m_refreshTimer.start(isMinimized() ? minimisedRefreshInterval : refreshInterval);
    QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (m_tasks->isVisible() && std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event)
{
    for (const QUrl &url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            m_tasks->inputs().setFile(url.toLocalFile());
    }
}

} // namespace loopscope
