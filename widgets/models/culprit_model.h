#pragma once

#include "loop/trace/blame.h"

#include <QAbstractTableModel>

namespace loopscope {

/// Who stalled the UI thread, worst first.
class CulpritModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Total, Worst, Stalls, Kind, Name, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setCulprits(std::vector<Culprit> culprits);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation,
                        int role = Qt::DisplayRole) const override;

private:
    std::vector<Culprit> m_culprits;
};

} // namespace loopscope
