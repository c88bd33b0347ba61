#pragma once

#include "loop/vocabulary/lesson_values.h"
#include "widgets/trace/comparison_view.h"

#include <QWidget>

#include <optional>

class QLabel;
class QPushButton;

namespace loopscope {

/// One lesson at a time: ask, run the problem, run the fix, give the verdict. Next moves on by one
/// of these steps and Back undoes one.
class LessonView : public QWidget {
    Q_OBJECT

public:
    explicit LessonView(QList<LessonText> lessons);

    void open(int lesson);
    void runStarted(Half half, std::shared_ptr<Recorder> trace);
    /// `verdict` comes with the fix.
    void runFinished(Half half, Duration metric, const QString &verdict);
    void runFailed(Half half, const QString &error);

signals:
    void runRequested(int lesson, loopscope::Half half);
    /// Whatever is running is no longer wanted.
    void stopRequested();
    void leaveRequested();

private:
    QWidget *makeSidebar();
    QLayout *makeFooter();
    void next();
    void back();
    void forget(Half half);
    void enlarge(int steps);
    void updateControls();
    QString table() const;
    bool isDone(Half half) const { return !m_runs.at(half).figure.isEmpty(); }

    const QList<LessonText> m_lessons;
    int m_current = 0;
    int m_size = 0;
    std::array<ComparisonView::Run, 2> m_runs;
    std::optional<Half> m_running;
    QString m_conclusion;

    QLabel *m_position;
    QLabel *m_question;
    ComparisonView *m_comparison;
    QLabel *m_explanation;
    std::array<QLabel *, 2> m_code;
    QLabel *m_table;
    QLabel *m_verdict;
    QPushButton *m_back;
    QPushButton *m_next;
};

} // namespace loopscope
