#pragma once

#include <loopscope/clock.h>

#include <QStringList>
#include <QTableView>

#include <map>

namespace loopscope {

/// Lines of source, each with its number and its time, and one of them marked.
class SourceLines : public QTableView {
    Q_OBJECT

public:
    SourceLines();

    void setLines(const QStringList &lines);
    /// By line number. A bar that fills the margin stands for `whole`.
    void setTimes(std::map<int, Duration> times, Duration whole);
    /// Brings it into view.
    void mark(int line);

protected:
    bool event(QEvent *event) override;

private:
    class Model;
    class Delegate;

    void showMark();

    Model *m_model;
};

} // namespace loopscope
