// What the window does with whole runs: opening, saving, keeping, comparing and exporting them.

#include "main_window.h"

#include "widgets/style/controls.h"
#include "widgets/style/file_dialog.h"
#include "widgets/trace/comparison_view.h"
#include "widgets/trace/queue_view.h"
#include "widgets/trace/trace_view.h"

#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QPushButton>
#include <QStackedWidget>

#include <ranges>

namespace loopscope {

namespace {

template <class View> View *visibleIn(const QWidget *page)
{
    const QList<View *> views = page->findChildren<View *>();
    const auto found = std::find_if(views.begin(), views.end(),
                                    [page](const View *view) { return view->isVisibleTo(page); });
    return found == views.end() ? nullptr : *found;
}

} // namespace

TimelineView *MainWindow::shownTimeline() const
{
    return visibleIn<TimelineView>(m_pages->currentWidget());
}

std::shared_ptr<Recorder> MainWindow::shownRun() const
{
    if (const TimelineView *timeline = shownTimeline()) {
        for (const auto &run : timeline->timeCursor().runs() | std::views::reverse) {
            if (run)
                return run;
        }
    }
    return nullptr;
}

void MainWindow::askWhatToOpen(bool two)
{
    const QString traces = tr("Traces (*.json);;All files (*)");
    askForPath(
        this,
        two ? PathQuestion{.title = tr("Open the earlier trace"), .filter = traces}
            : PathQuestion{.title = tr("Open a trace, script or lesson"),
                           .filter = tr("Traces and scripts (*.json *.js);;All files (*)")},
        [this, two, traces](const QString &first) {
            if (!two) {
                emit openRequested({first});
                return;
            }
            askForPath(
                this, {.title = tr("Open the later trace"), .start = first, .filter = traces},
                [this, first](const QString &second) { emit openRequested({first, second}); });
        });
}

void MainWindow::askWhereToSave()
{
    const std::shared_ptr<Recorder> run = shownRun();
    if (!run) {
        showNotice(tr("Nothing has run here yet, so there is nothing to save"));
        return;
    }
    askForPath(this,
               {tr("Save the trace"), PathQuestion::Kind::Save, "loopscope-trace.json",
                tr("Traces (*.json);;All files (*)")},
               [this, run](const QString &path) { emit saveRequested(run, path); });
}

void MainWindow::askWhereToExport(bool queues)
{
    const QPointer<LiveSurface> view = queues ? visibleIn<QueueView>(m_pages->currentWidget())
                                              : static_cast<LiveSurface *>(shownTimeline());
    if (!view) {
        showNotice(queues ? tr("This page has no Queues") : tr("This page has no timeline"));
        return;
    }
    askForPath(this,
               {tr("Export a picture"), PathQuestion::Kind::Save,
                queues ? "loopscope-queues.png" : "loopscope-timeline.png",
                tr("PNG image (*.png);;SVG drawing (*.svg)")},
               [this, view](const QString &path) {
                   if (const QString error =
                           view ? view->savePicture(path) : tr("the view is gone");
                       error.isEmpty())
                       showNotice(tr("Saved %1").arg(path));
                   else
                       showError(tr("Cannot write to %1: %2.").arg(path, error));
               });
}

void MainWindow::keepRun(const Recorder &run)
{
    m_kept = std::make_shared<Recorder>(run.finishedCopy());
}

void MainWindow::keepShownRun()
{
    const std::shared_ptr<Recorder> run = shownRun();
    if (!run) {
        showNotice(tr("Nothing has run here yet, so there is nothing to keep"));
        return;
    }
    keepRun(*run);
    if (m_pages->currentWidget() == m_tracePage)
        m_traceView->clear();
    showNotice(tr("Kept. Run something else, then compare the two with Ctrl+M"));
}

void MainWindow::compareWithKeptRun()
{
    const std::shared_ptr<Recorder> run = shownRun();
    if (m_pages->currentWidget() == m_comparisonPage)
        closeComparison();
    else if (m_kept && run)
        showComparison({tr("Before: the kept run"), {}, m_kept}, {tr("After: this run"), {}, run});
    else
        showNotice(run ? tr("Keep a run first, with Ctrl+K") : tr("Nothing has run here yet"));
}

QWidget *MainWindow::makeComparisonPage()
{
    QPushButton *back = makeButton(tr("Back (Esc)"), "closeComparison");
    connect(back, &QPushButton::clicked, this, &MainWindow::closeComparison);
    m_comparison->timeline().setObjectName("twoRuns");
    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->addWidget(makeBanner(
        makeParagraph(
            tr("Two runs on one axis, each from the moment when something first happened.")),
        back));
    layout->addWidget(m_comparison, 1);
    return page;
}

void MainWindow::showComparison(const ComparisonView::Run &before, const ComparisonView::Run &after)
{
    if (m_pages->currentWidget() != m_comparisonPage)
        m_underComparison = m_pages->currentWidget();
    m_comparison->setRuns({before, after});
    setCurrentPage(m_comparisonPage);
    m_comparison->timeline().setFocus();
}

void MainWindow::closeComparison()
{
    m_comparison->setRuns({});
    setCurrentPage(m_underComparison);
}

} // namespace loopscope
