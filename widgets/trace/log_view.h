#pragma once

#include "widgets/models/log_filter.h"

#include <QWidget>

#include <optional>

class QCheckBox;
class QPushButton;
class QTableView;

namespace loopscope {

/// The event log, with filter, copy, clear and follow.
class LogView : public QWidget {
    Q_OBJECT

public:
    LogView();
    ~LogView() override;

    /// Starts afresh, for a new or a cleared trace.
    void reset(bool clearable, bool otherProgram);
    void refresh(SharedTrace &trace);
    void select(std::optional<JobId> job);
    void follow();
    /// The selected rows, or else all that are shown, as tab-separated text.
    void copy();

    /// The row of tools, for the owner to place.
    QWidget *tools() const { return m_tools; }

signals:
    void jobSelected(std::optional<loopscope::JobId> job);
    void clearRequested();

private:
    void makeTools();
    void widen(int column, const QString &text);
    void fit(int column);
    void announceSelection();

    LogModel m_log;
    LogFilter m_filter{m_log};
    QTableView *m_table;
    QWidget *m_tools;
    QCheckBox *m_follow;
    QPushButton *m_clear;
    QStringList m_widest;    // the text that each column is sized for
    bool m_changing = false; // so that only the user's own selections are announced
};

} // namespace loopscope
