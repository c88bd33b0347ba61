#pragma once

#include "loop/trace/shared_trace.h"
#include "widgets/models/culprit_model.h"

#include <QWidget>

#include <memory>
#include <optional>

class QTabBar;

namespace loopscope {

class BlameBar;
class LivePanel;
class LogView;
class QueueView;
class ResultPane;

/// Every view of one trace, with one selection among them. It shows our own loop, a saved trace and
/// a watched program alike.
class TraceView : public QWidget {
    Q_OBJECT

public:
    TraceView();

    void setTrace(std::shared_ptr<SharedTrace> trace, bool ownLoop);
    const std::shared_ptr<SharedTrace> &trace() const { return m_trace; }
    /// Brings the ordinary widgets up to date. The live ones see to themselves.
    void refresh();
    /// Drops the selection and returns to the present.
    void follow();
    void clear();
    void showTab(int index);
    /// The selected job if it is unfinished, or else the newest that is.
    std::optional<JobId> jobToCancel() const;

    LivePanel &panel() const { return *m_panel; }
    BlameBar &blameBar() const { return *m_blame; }
    ResultPane &results() const { return *m_results; }

private:
    QWidget *makeTabs();
    void select(std::optional<JobId> job);
    void refreshBlame();

    std::shared_ptr<SharedTrace> m_trace;
    bool m_ownLoop = true;
    std::optional<JobId> m_selected;
    std::uint64_t m_blamedRevision = 0;
    TimePoint m_blamedAt;

    CulpritModel *m_culprits;
    LivePanel *m_panel;
    BlameBar *m_blame;
    QTabBar *m_tabs;
    LogView *m_log;
    QueueView *m_queues;
    ResultPane *m_results;
};

} // namespace loopscope
