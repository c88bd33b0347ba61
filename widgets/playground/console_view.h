#pragma once

#include "loop/trace/moment.h"
#include "widgets/style/table.h"

namespace loopscope {

class ConsoleModel;

/// What a script had printed by some moment, each with its time and the line that printed it.
class ConsoleView : public Table {
    Q_OBJECT

public:
    ConsoleView();

    /// Starts afresh, for another run.
    void clear();
    void showMoment(const Moment &moment);

signals:
    void lineChosen(int line);
    /// By a double click or Enter.
    void momentChosen(loopscope::TimePoint time);

private:
    explicit ConsoleView(ConsoleModel *model);
    void fitRows(int first);

    ConsoleModel *m_model;
    bool m_changing = false; // so that only the user's own choices are announced
};

} // namespace loopscope
