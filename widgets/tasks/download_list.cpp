#include "download_list.h"

#include "download_row.h"
#include "widgets/style/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace loopscope {

namespace {

// The log has the others.
constexpr std::size_t maxUnfinishedRows = 6;
constexpr qsizetype maxEndedRows = 10;

} // namespace

DownloadList::DownloadList(QWidget *before)
    : m_before(before), m_list(new QVBoxLayout), m_overflow(new QWidget),
      m_overflowText(makeParagraph({}, "note"))
{
    setObjectName("downloadList");
    m_overflowText->setObjectName("downloadOverflow");
    QPushButton *cancel = makeButton(tr("Cancel all"), "cancelDownloads");
    cancel->setProperty("small", true);
    connect(cancel, &QPushButton::clicked, this, &DownloadList::cancelAll);
    auto *overflow = new QHBoxLayout(m_overflow);
    overflow->setContentsMargins(0, 0, 10, 0);
    overflow->addWidget(m_overflowText, 1);
    overflow->addWidget(cancel);

    auto *content = new QWidget;
    auto *layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addWidget(m_overflow);
    layout->addLayout(m_list);
    layout->addStretch();
    m_overflow->hide();
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

// Room for one row.
QSize DownloadList::minimumSizeHint() const
{
    return {0, 3 * fontMetrics().lineSpacing() + 24};
}

void DownloadList::add(JobId job, const TaskRequest &request)
{
    m_waiting.emplace(job, Download{job, request.task, request.target});
    if (m_receiving.size() + m_waiting.size() <= maxUnfinishedRows)
        arrange(shownDownloads()); // a click gets its answer at once
}

void DownloadList::noteProgress(JobId job, Progress progress)
{
    m_receiving.insert(m_waiting.extract(job));
    if (const auto found = m_receiving.find(job); found != m_receiving.end())
        found->second.progress = progress;
}

void DownloadList::noteResult(const Result &result)
{
    auto entry = (m_waiting.contains(result.id) ? m_waiting : m_receiving).extract(result.id);
    if (!entry)
        return;
    entry.mapped().result = result;
    m_ended.prepend(std::move(entry.mapped()));
    if (m_ended.size() > maxEndedRows)
        m_ended.removeLast();
}

void DownloadList::refresh(const History &history)
{
    const std::vector<const Download *> shown = shownDownloads();
    arrange(shown);
    for (const Download *download : shown) {
        DownloadRow &row = *m_rows.at(download->job);
        if (download->result)
            row.showResult(*download->result);
        else if (const JobLife *job = history.findJob(download->job))
            row.showUnfinished(job->stage, download->progress, history.isPaused());
    }

    const std::size_t unfinished = m_receiving.size() + m_waiting.size();
    if (unfinished > maxUnfinishedRows)
        m_overflowText->setText(
            tr("Showing %1 of %2 unfinished").arg(maxUnfinishedRows).arg(unfinished));
    m_overflow->setVisible(unfinished > maxUnfinishedRows);
}

std::vector<const DownloadList::Download *> DownloadList::shownDownloads() const
{
    std::vector<const Download *> shown;
    for (const auto *group : {&m_receiving, &m_waiting}) {
        for (auto next = group->begin(); next != group->end() && shown.size() < maxUnfinishedRows;
             ++next)
            shown.push_back(&next->second);
    }
    for (const Download &download : m_ended)
        shown.push_back(&download);
    return shown;
}

void DownloadList::arrange(const std::vector<const Download *> &shown)
{
    if (std::ranges::equal(shown, m_order, {}, &Download::job))
        return;
    std::map<JobId, DownloadRow *> unused = std::exchange(m_rows, {});
    m_order.clear();
    QWidget *previous = m_overflow->findChild<QPushButton *>();
    setTabOrder(m_before, previous);
    for (const Download *download : shown) {
        const auto kept = unused.extract(download->job);
        DownloadRow *row = kept ? kept.mapped() : makeRow(*download);
        if (const auto place = static_cast<int>(m_order.size()); m_list->indexOf(row) != place) {
            m_list->removeWidget(row);
            m_list->insertWidget(place, row);
            row->show();
        }
        setTabOrder(std::exchange(previous, row->button()), row->button());
        m_rows.emplace(download->job, row);
        m_order.push_back(download->job);
    }
    for (const auto &[job, row] : unused) {
        m_list->removeWidget(row);
        row->hide();
        row->deleteLater(); // its own button may have brought us here
    }
}

DownloadRow *DownloadList::makeRow(const Download &download)
{
    const QString file = download.target.startsWith(u"demo:")
                             ? "sample.bin"
                             : QUrl::fromUserInput(download.target).fileName();
    const QString name = QString::fromStdString(jobName(download.task.toStdString(), download.job));
    auto *row = new DownloadRow(file.isEmpty() ? name : name + " · " + file);
    connect(row, &DownloadRow::cancelRequested, this,
            [this, job = download.job] { emit cancelRequested(job); });
    connect(row, &DownloadRow::retryRequested, this, [this, download] {
        m_ended.removeIf([&](const Download &ended) { return ended.job == download.job; });
        emit retryRequested(download.task, download.target);
    });
    return row;
}

// The last in line first, so that none starts in the place of one just cancelled.
void DownloadList::cancelAll()
{
    QList<JobId> jobs;
    for (const auto *group : {&m_receiving, &m_waiting}) {
        for (const auto &[job, download] : *group)
            jobs.prepend(job);
    }
    for (const JobId job : std::as_const(jobs))
        emit cancelRequested(job);
}

} // namespace loopscope
