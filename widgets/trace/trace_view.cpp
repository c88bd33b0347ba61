#include "trace_view.h"

#include "blame_bar.h"
#include "live_panel.h"
#include "log_view.h"
#include "queue_view.h"
#include "widgets/style/controls.h"
#include "widgets/tasks/result_pane.h"

#include <QGridLayout>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTableView>

namespace loopscope {

namespace {

enum Tab : std::uint8_t { Log, Queues, Culprits };

// Finding blame reads the whole trace, and nobody reads a sentence faster than this.
constexpr Duration blameInterval = std::chrono::milliseconds(200);

} // namespace

TraceView::TraceView()
    : m_culprits(new CulpritModel(this)), m_panel(new LivePanel), m_blame(new BlameBar),
      m_tabs(named(new QTabBar, "tabs", tr("Views of the trace"))), m_log(new LogView),
      m_queues(new QueueView), m_results(new ResultPane)
{
    auto *lower = new QSplitter;
    lower->setChildrenCollapsible(false);
    lower->setHandleWidth(8);
    lower->addWidget(makeCard(makeTabs()));
    lower->addWidget(makeCard(m_results));
    lower->setSizes({7380, 2620});

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(makeCard(m_panel), 1);
    layout->addWidget(m_blame);
    layout->addWidget(lower, 1);

    connect(m_log, &LogView::clearRequested, this, &TraceView::clear);
    connect(m_log, &LogView::jobSelected, this, &TraceView::select);
    connect(m_panel, &LivePanel::jobClicked, this, [this](std::optional<JobId> job) {
        m_log->select(job);
        select(job);
    });
}

QWidget *TraceView::makeTabs()
{
    QTableView *culprits = makeTable(m_culprits, "culprits", tr("Culprits by stalled time"));
    culprits->setColumnWidth(CulpritModel::Kind, 9 * fontMetrics().height());
    for (const int column : {CulpritModel::Total, CulpritModel::Worst, CulpritModel::Stalls})
        culprits->setColumnWidth(column, 5 * fontMetrics().height());

    auto *pages = new QStackedWidget;
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    for (const auto &[title, page] : {std::pair<QString, QWidget *>{tr("Event log"), m_log},
                                      {tr("Queues"), m_queues},
                                      {tr("Culprits"), culprits}}) {
        m_tabs->addTab(title);
        pages->addWidget(page);
    }
    connect(m_tabs, &QTabBar::currentChanged, pages, [this, pages](int index) {
        pages->setCurrentIndex(index);
        m_log->tools()->setVisible(index == Log);
    });

    auto *tabs = new QWidget;
    auto *layout = new QGridLayout(tabs);
    layout->setContentsMargins(0, 0, 2, 0);
    layout->setVerticalSpacing(2);
    layout->addWidget(m_tabs, 0, 0);
    layout->addWidget(m_log->tools(), 0, 1, Qt::AlignRight);
    layout->addWidget(pages, 1, 0, 1, 2);
    return tabs;
}

void TraceView::setTrace(std::shared_ptr<SharedTrace> trace, bool ownLoop)
{
    m_trace = std::move(trace);
    m_ownLoop = ownLoop;
    const bool otherProgram = !m_trace->read(&Trace::program).empty();
    m_tabs->setTabVisible(Queues, !otherProgram);
    m_tabs->setCurrentIndex(otherProgram ? Culprits : Log);
    m_panel->setTrace(m_trace);
    m_panel->setMaximumHeight(otherProgram ? 13 * fontMetrics().height() : QWIDGETSIZE_MAX);
    static_cast<QBoxLayout *>(layout())->setStretch(0, otherProgram ? 0 : 1);
    m_queues->setTrace(m_trace);
    m_log->reset(ownLoop, otherProgram);
    m_results->reset(ownLoop);
    m_results->parentWidget()->setVisible(!otherProgram);
    select(std::nullopt);
}

void TraceView::refresh()
{
    m_results->refresh(*m_trace, m_selected);
    if (m_trace->read(&Trace::revision) != m_blamedRevision &&
        Clock::now() - m_blamedAt >= blameInterval)
        refreshBlame();
    // Last, since it is slow in a flood: a read after it would wait for a second frame of the
    // panel.
    m_log->refresh(*m_trace);
}

void TraceView::refreshBlame()
{
    m_blamedAt = Clock::now();
    auto [blame, culprits] = m_trace->read([this](const Trace &trace) {
        m_blamedRevision = trace.revision();
        return std::pair(findBlame(trace, m_selected), rankCulprits(trace));
    });
    const QString hint = m_ownLoop ? tr("Try this: choose UI thread, press News, and watch the "
                                        "pulse stop. Then do the same on a Worker.")
                                   : tr("No stall has been recorded.");
    m_blame->setBlame(blame, hint, m_ownLoop);
    m_culprits->setCulprits(std::move(culprits));
    m_panel->refresh();
    m_queues->refresh();
}

void TraceView::select(std::optional<JobId> job)
{
    m_selected = job;
    m_panel->select(job);
    m_results->refresh(*m_trace, job);
    refreshBlame();
}

void TraceView::follow()
{
    if (m_selected) {
        m_log->select(std::nullopt);
        select(std::nullopt);
    }
    m_log->follow();
    m_panel->follow();
}

void TraceView::clear()
{
    if (!m_ownLoop)
        return;
    const int tab = m_tabs->currentIndex();
    m_trace->clear();
    setTrace(m_trace, true);
    showTab(tab);
}

void TraceView::showTab(int index)
{
    if (m_tabs->isTabVisible(index))
        m_tabs->setCurrentIndex(index);
}

std::optional<JobId> TraceView::jobToCancel() const
{
    return m_trace->read([this](const Trace &trace) -> std::optional<JobId> {
        const auto &active = trace.activeJobs();
        if (m_selected && active.contains(*m_selected))
            return m_selected;
        // A finished job can no longer be cancelled, and must not hide one that can.
        const auto newest = std::find_if(active.rbegin(), active.rend(), [](const auto &entry) {
            return entry.second.stage != Stage::Finished;
        });
        return newest == active.rend() ? std::nullopt : std::optional(newest->first);
    });
}

} // namespace loopscope
