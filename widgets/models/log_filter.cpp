#include "log_filter.h"

namespace loopscope {

void LogFilter::setText(const QString &text)
{
    m_matcher = QStringMatcher(text.trimmed(), Qt::CaseInsensitive);
    m_wordsMatch.clear();
    m_log.reset();
}

bool LogFilter::filterAcceptsRow(int row, const QModelIndex & /*parent*/) const
{
    if (m_matcher.pattern().isEmpty())
        return true;
    const JobRecord &job = m_log.job(row);
    const auto [words, isNew] = m_wordsMatch.try_emplace(
        {job.mode, job.stage, job.outcome, job.worker, job.started != TimePoint{}});
    if (isNew)
        words->second = matches(row, LogModel::Mode) || matches(row, LogModel::Thread) ||
                        matches(row, LogModel::Outcome);
    return words->second || matches(row, LogModel::Job) || matches(row, LogModel::Details);
}

} // namespace loopscope
