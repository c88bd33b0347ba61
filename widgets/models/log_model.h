#pragma once

#include "loop/trace/shared_trace.h"

#include <QAbstractTableModel>

#include <deque>
#include <vector>

namespace loopscope {

/// A row for each job in a trace. It changes only in `catchUp()`, a batch at a time: row by row, a
/// table view keeps up with 900 rows a second.
class LogModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        Time,
        Job,
        Mode,
        Thread,
        Waited,
        Blocked,
        Outcome,
        Details,
        ColumnCount
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Empties the model. The next `catchUp()` starts from the trace's first job.
    void reset();
    /// True if rows were added.
    bool catchUp(SharedTrace &trace);

    const JobRecord &job(int row) const { return m_rows[static_cast<std::size_t>(row)]; }
    /// -1 if the job has no row.
    int rowOf(JobId id) const;
    QString text(int row, int column) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void update(std::vector<JobRecord> changed);
    void append(std::vector<JobRecord> added);

    std::deque<JobRecord> m_rows;
    std::vector<JobId> m_unfinished;
    TimePoint m_origin;
    bool m_numbered = true;
};

} // namespace loopscope
