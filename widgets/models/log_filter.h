#pragma once

#include "log_model.h"

#include <QSortFilterProxyModel>
#include <QStringMatcher>

#include <map>
#include <tuple>

namespace loopscope {

/// Keeps the rows whose job, mode, thread, outcome or details contain a text. It never sorts.
class LogFilter : public QSortFilterProxyModel {
public:
    explicit LogFilter(LogModel &log) : m_log(log) { setSourceModel(&log); }

    /// Starts the log afresh, so that a full one is filtered over several batches and not in one.
    void setText(const QString &text);

protected:
    bool filterAcceptsRow(int row, const QModelIndex &parent) const override;

private:
    bool matches(int row, int column) const
    {
        return m_matcher.indexIn(m_log.text(row, column)) >= 0;
    }

    LogModel &m_log;
    QStringMatcher m_matcher;
    /// Whether the words for a mode, thread and state match. Translating them for each row is slow.
    mutable std::map<std::tuple<Mode, Stage, Outcome, int, bool>, bool> m_wordsMatch;
};

} // namespace loopscope
