#include "culprit_model.h"

#include "loop/vocabulary/wording.h"

namespace loopscope {

void CulpritModel::setCulprits(std::vector<Culprit> culprits)
{
    if (culprits == m_culprits)
        return;
    beginResetModel();
    m_culprits = std::move(culprits);
    endResetModel();
}

int CulpritModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_culprits.size());
}

int CulpritModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant CulpritModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const Culprit &culprit = m_culprits[static_cast<std::size_t>(index.row())];
    return QStringList{Wording::duration(culprit.total), Wording::duration(culprit.worst),
                       QString::number(culprit.stalls), Wording::kind(culprit.kind),
                       QString::fromStdString(culprit.name)}
        .at(index.column());
}

QVariant CulpritModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Stalled"), tr("Worst"), tr("Stalls"), tr("Kind"), tr("Culprit")}.value(
        section);
}

} // namespace loopscope
