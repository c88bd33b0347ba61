#pragma once

#include "loop/trace/culprits.h"
#include "widgets/style/table.h"

namespace loopscope {

class TextTableModel;

/// Who stalled the UI thread, worst first.
class CulpritView : public Table {
    Q_OBJECT

public:
    CulpritView();

    /// The chosen culprit stays chosen, wherever it ranks now.
    void showMoment(const Moment &moment);

signals:
    /// By the user. `culprit.name` is empty when the choice is dropped.
    void culpritChosen(const loopscope::Culprit &culprit);

private:
    explicit CulpritView(TextTableModel *model);
    Culprit chosen() const;

    TextTableModel *m_model;
    std::vector<Culprit> m_culprits;
    bool m_changing = false;
};

} // namespace loopscope
