#include "trace_view.h"

#include "blame_bar.h"
#include "culprit_view.h"
#include "log_view.h"
#include "loop/vocabulary/wording.h"
#include "queue_view.h"
#include "replay_bar.h"
#include "timeline_view.h"
#include "widgets/style/controls.h"
#include "widgets/tasks/result_pane.h"

#include <QGridLayout>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include <ranges>

namespace loopscope {

namespace {

enum Tab : std::uint8_t { LogTab, QueuesTab, CulpritsTab };

// Finding blame reads the whole history, and nobody reads a sentence faster than this.
constexpr Duration analysisInterval = std::chrono::milliseconds(200);

} // namespace

TraceView::TraceView()
    : m_cursor(new TimeCursor(this)), m_timeline(new TimelineView(*m_cursor)),
      m_blame(new BlameBar), m_tabs(named(new QTabBar, "tabs", tr("Views of the trace"))),
      m_log(new LogView), m_queues(new QueueView(*m_cursor)), m_culprits(new CulpritView),
      m_results(new ResultPane)
{
    named(m_timeline, "livePanel", tr("Blocking panel and timeline"));
    auto *lower = new QSplitter;
    lower->setChildrenCollapsible(false);
    lower->setHandleWidth(8);
    lower->addWidget(makeCard(makeTabs()));
    lower->addWidget(makeCard(m_results));
    lower->setSizes({7500, 2500});

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(makeTimelineCard(m_timeline), 11);
    layout->addWidget(m_blame);
    layout->addWidget(lower, 9);

    connect(m_cursor, &TimeCursor::moved, this, [this] { showMoment(true); });
    connect(m_log, &LogView::clearRequested, this, &TraceView::clear);
    connect(m_log, &LogView::selected, this, &TraceView::select);
    connect(m_timeline, &TimelineView::clicked, this, [this](Subject subject) {
        m_log->select(subject);
        select(subject);
    });
    connect(m_culprits, &CulpritView::culpritChosen, this, [this](const Culprit &culprit) {
        m_log->select({});
        select(culprit.worstStall);
    });
}

QWidget *TraceView::makeTabs()
{
    auto *pages = new QStackedWidget;
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    for (const auto &[title, page] : {std::pair<QString, QWidget *>{tr("Event log"), m_log},
                                      {tr("Queues"), m_queues},
                                      {tr("Culprits"), m_culprits}}) {
        m_tabs->addTab(title);
        pages->addWidget(page);
    }
    connect(m_tabs, &QTabBar::currentChanged, pages, [this, pages](int index) {
        pages->setCurrentIndex(index);
        m_log->tools()->setVisible(index == LogTab);
        placeResults();
        showMoment(true);
    });

    auto *tabs = new QWidget;
    auto *layout = new QGridLayout(tabs);
    layout->setContentsMargins(0, 0, 2, 0);
    layout->setSpacing(2);
    layout->addWidget(m_tabs, 0, 0);
    layout->addWidget(m_log->tools(), 0, 1, Qt::AlignRight);
    layout->addWidget(pages, 1, 0, 1, 2);
    return tabs;
}

void TraceView::setRun(const std::shared_ptr<Recorder> &run, bool ownLoop)
{
    m_ownLoop = ownLoop;
    m_selected = {};
    m_log->reset(ownLoop);
    m_results->reset(ownLoop);
    m_blame->setControlsShown(ownLoop);
    m_cursor->setRuns({run});

    // Without a loop of ours there are no queues and no results, and one lane is all.
    const bool hasLoop = run->snapshot()->load().workers > 0;
    m_tabs->setTabVisible(QueuesTab, hasLoop);
    m_tabs->setCurrentIndex(hasLoop ? LogTab : CulpritsTab);
    static_cast<QBoxLayout *>(layout())->setStretch(0, hasLoop ? 11 : 3);
    placeResults();
}

// In a narrow window only the log leaves room for the results.
void TraceView::placeResults()
{
    m_results->parentWidget()->setVisible(
        m_tabs->isTabVisible(QueuesTab) &&
        (m_tabs->currentIndex() == LogTab || width() >= 60 * fontMetrics().height()));
}

void TraceView::resizeEvent(QResizeEvent * /*event*/)
{
    placeResults();
}

void TraceView::hideEvent(QHideEvent * /*event*/)
{
    m_cursor->setPlaying(false);
}

void TraceView::refresh()
{
    if (isVisible())
        showMoment(false);
}

void TraceView::showMoment(bool withAnalysis)
{
    const Moment moment = m_cursor->moment();
    const bool outdated = moment.snapshot().revision != m_analysedRevision || moment.stall();
    if (withAnalysis || (outdated && Clock::now() - m_analysedAt >= analysisInterval))
        showAnalysis(moment);
    m_results->refresh(moment, m_selected);
    m_log->showMoment(moment);
}

void TraceView::showAnalysis(const Moment &moment)
{
    m_analysedAt = Clock::now();
    m_analysedRevision = moment.snapshot().revision;
    const Blame blame = findBlame(moment, m_selected);
    QString sentence = Wording::blame(moment.history(), blame);
    if (sentence.isEmpty() && moment.isReplay())
        sentence = tr("Up to here, no stall or long wait had been seen.");
    else if (sentence.isEmpty())
        sentence = m_ownLoop ? tr("Try this: choose UI thread, press News, and watch the pulse "
                                  "stop. Then do the same on a Worker.")
                             : tr("No stall has been recorded.");
    m_blame->setSentence(sentence, m_ownLoop ? blame.movable : std::nullopt);
    m_culprits->showMoment(moment);
    m_timeline->refresh();
    m_queues->refresh();
}

void TraceView::select(Subject subject)
{
    m_selected = subject;
    m_timeline->select(subject);
    const Moment moment = m_cursor->moment();
    showAnalysis(moment);
    m_results->refresh(moment, subject);
}

void TraceView::follow()
{
    if (m_selected) {
        m_log->select({});
        m_culprits->clearSelection();
        select({});
    }
    m_log->follow();
    m_timeline->follow();
}

void TraceView::clear()
{
    if (!m_ownLoop)
        return;
    const int tab = m_tabs->currentIndex();
    const std::shared_ptr<Recorder> cleared = run();
    cleared->clear();
    setRun(cleared, true);
    showTab(tab);
}

void TraceView::showTab(int index)
{
    if (m_tabs->isTabVisible(index))
        m_tabs->setCurrentIndex(index);
}

std::optional<JobId> TraceView::jobToCancel() const
{
    const Moment present(run()->snapshot());
    if (const JobLife *job = present.history().findJob(m_selected.job()); job && !job->hasEnded())
        return job->id;
    // A finished job can no longer be cancelled, and must not hide one that can.
    const std::vector<const JobLife *> active = present.activeJobs();
    for (const JobLife *job : active | std::views::reverse) {
        if (job->stage != Stage::Finished)
            return job->id;
    }
    return std::nullopt;
}

} // namespace loopscope
