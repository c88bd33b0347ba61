#include "log_model.h"

#include "loop/vocabulary/wording.h"

#include <algorithm>
#include <array>

namespace loopscope {

namespace {

// Keeps one batch short, even when a whole saved trace arrives at once.
constexpr std::ptrdiff_t maxRowsPerBatch = 10'000;

bool isNumeric(int column)
{
    return column == LogModel::Time || column == LogModel::Waited || column == LogModel::Blocked;
}

int alignmentOf(int column)
{
    return static_cast<int>(Qt::AlignVCenter |
                            (isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft));
}

} // namespace

void LogModel::reset()
{
    beginResetModel();
    m_rows.clear();
    m_unfinished.clear();
    endResetModel();
}

bool LogModel::catchUp(SharedTrace &trace)
{
    // Copied first, so that views never run under the trace's lock.
    std::vector<JobRecord> changed;
    std::vector<JobRecord> added;
    trace.read([&](const Trace &current) {
        m_origin = current.totals().start;
        m_numbered = current.program().empty();
        std::erase_if(m_unfinished, [&](JobId id) {
            const JobRecord *latest = current.find(id);
            const int row = rowOf(id);
            if (latest && row >= 0 && *latest != job(row))
                changed.push_back(*latest);
            return !latest || latest->hasEnded() || row < 0;
        });
        const auto &jobs = current.jobs();
        const auto first =
            m_rows.empty() ? jobs.begin()
                           : std::ranges::upper_bound(jobs, m_rows.back().id, {}, &JobRecord::id);
        added.assign(first, first + std::min(jobs.end() - first, maxRowsPerBatch));
    });
    update(std::move(changed));
    if (added.empty())
        return false;
    append(std::move(added));
    return true;
}

void LogModel::update(std::vector<JobRecord> changed)
{
    if (changed.empty())
        return;
    const int first = rowOf(changed.front().id);
    const int last = rowOf(changed.back().id);
    for (JobRecord &record : changed)
        m_rows[static_cast<std::size_t>(rowOf(record.id))] = std::move(record);
    emit dataChanged(index(first, 0), index(last, ColumnCount - 1));
}

void LogModel::append(std::vector<JobRecord> added)
{
    const int count = static_cast<int>(added.size());
    if (const int excess = rowCount() + count - static_cast<int>(Trace::maxJobs); excess > 0) {
        beginRemoveRows({}, 0, excess - 1);
        m_rows.erase(m_rows.begin(), m_rows.begin() + excess);
        endRemoveRows();
    }
    beginInsertRows({}, rowCount(), rowCount() + count - 1);
    for (JobRecord &record : added) {
        if (!record.hasEnded())
            m_unfinished.push_back(record.id);
        m_rows.push_back(std::move(record));
    }
    endInsertRows();
}

int LogModel::rowOf(JobId id) const
{
    const auto found = std::ranges::lower_bound(m_rows, id, {}, &JobRecord::id);
    return found != m_rows.end() && found->id == id ? static_cast<int>(found - m_rows.begin()) : -1;
}

QString LogModel::text(int row, int column) const
{
    const JobRecord &record = job(row);
    const bool started = record.started != TimePoint{};
    switch (column) {
    case Time:
        return QString::number(toMilliseconds(record.dispatched - m_origin) / 1000, 'f', 3);
    case Job:
        return QString::fromStdString(m_numbered ? jobName(record.key, record.id) : record.key);
    case Mode:
        return Wording::mode(record.mode);
    case Thread: // a non-blocking job only ends on a worker
        return started ? Wording::thread(record.mode == loopscope::Mode::Worker ? record.worker : 0)
                       : QString();
    case Waited:
        return started || record.stage == Stage::Done ? Wording::duration(record.waited)
                                                      : QString();
    case Blocked:
        return record.stage == Stage::Done ? Wording::duration(record.blocked) : QString();
    case Outcome:
        return Wording::state(record);
    default:
        return QString::fromStdString(record.note).simplified();
    }
}

int LogModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int LogModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant LogModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return text(index.row(), index.column());
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(index.column());
    if (role == Qt::ToolTipRole && (index.column() == Details || index.column() == Job))
        return Wording::toolTip(text(index.row(), index.column()));
    return {};
}

QVariant LogModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    static constexpr std::array titles{
        QT_TR_NOOP("Time"),   QT_TR_NOOP("Job"),     QT_TR_NOOP("Mode"),    QT_TR_NOOP("Thread"),
        QT_TR_NOOP("Waited"), QT_TR_NOOP("Blocked"), QT_TR_NOOP("Outcome"), QT_TR_NOOP("Details")};
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount)
        return {};
    if (role == Qt::DisplayRole)
        return tr(titles.at(static_cast<std::size_t>(section)));
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(section);
    if (role == Qt::ToolTipRole && section == Waited)
        return tr("From asking to starting, plus from finishing to delivery");
    if (role == Qt::ToolTipRole && section == Blocked)
        return tr("How long the job's callbacks held the UI thread");
    return {};
}

} // namespace loopscope
