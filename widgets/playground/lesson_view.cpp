#include "lesson_view.h"

#include "loop/vocabulary/wording.h"
#include "widgets/style/controls.h"
#include "widgets/style/pulse.h"

#include <QApplication>
#include <QFontDatabase>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>

#include <cmath>

namespace loopscope {

LessonView::LessonView(QList<LessonText> lessons)
    : m_lessons(std::move(lessons)), m_position(makeLabel({}, "heading")),
      m_question(makeParagraph()), m_comparison(new ComparisonView), m_explanation(makeParagraph()),
      m_code{makeParagraph(), makeParagraph()}, m_table(makeParagraph()),
      m_verdict(makeParagraph()), m_back(makeButton(tr("Back"), "back")),
      m_next(makeButton({}, "next"))
{
    m_comparison->hideTable();
    m_verdict->setObjectName("verdict");
    m_table->setObjectName("blockedTable");
    auto *feeler = new QHBoxLayout;
    feeler->addStretch();
    feeler->addWidget(makeLabel(tr("This pulse stops when\nthe UI thread does"), "note"));
    feeler->addSpacing(6);
    feeler->addWidget(new Pulse);

    auto *heading = new QGridLayout;
    heading->setColumnStretch(0, 1);
    heading->setVerticalSpacing(2);
    heading->addWidget(m_position, 0, 0);
    heading->addWidget(m_question, 1, 0);
    heading->addLayout(feeler, 0, 1, 2, 1);
    auto *middle = new QHBoxLayout;
    middle->addWidget(m_comparison, 62);
    middle->addWidget(makeSidebar(), 38);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 4, 2);
    layout->setSpacing(10);
    layout->addLayout(heading);
    layout->addLayout(middle, 1);
    layout->addLayout(makeFooter());

    const auto onKeys = [this](const QList<QKeySequence> &keys, auto action) {
        auto *shortcut = new QShortcut(this);
        shortcut->setKeys(keys);
        shortcut->setAutoRepeat(false);
        connect(shortcut, &QShortcut::activated, this, action);
    };
    onKeys({Qt::Key_PageDown, Qt::Key_Right}, [this] { next(); });
    onKeys({Qt::Key_PageUp, Qt::Key_Left}, [this] { back(); });
    enlarge(0);
}

QWidget *LessonView::makeSidebar()
{
    auto *content = new QWidget;
    auto *layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(m_explanation);
    for (const Half half : {Problem, Fix}) {
        layout->addSpacing(4);
        layout->addWidget(makeLabel(half == Problem ? tr("The code with the problem")
                                                    : tr("The code with the fix"),
                                    "heading"));
        layout->addWidget(makeCard(m_code.at(half), 8));
    }
    layout->addSpacing(4);
    layout->addWidget(makeCard(m_table, 8));
    layout->addStretch();

    auto *scroll = named(new QScrollArea, "lessonText", tr("Explanation and code"));
    scroll->setWidget(content);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    return scroll;
}

QLayout *LessonView::makeFooter()
{
    QPushButton *smaller = makeButton("A−", "smaller");
    QPushButton *larger = makeButton("A+", "larger");
    QPushButton *leave = makeButton(tr("Leave (Esc)"), "leave");
    smaller->setAccessibleName(tr("Smaller text"));
    smaller->setToolTip(tr("Smaller text"));
    larger->setAccessibleName(tr("Larger text"));
    larger->setToolTip(tr("Larger text"));
    m_back->setToolTip(tr("Page Up"));
    m_next->setToolTip(tr("Page Down"));
    m_next->setProperty("primary", true);
    m_next->setMinimumWidth(10 * fontMetrics().height());
    connect(smaller, &QPushButton::clicked, this, [this] { enlarge(-1); });
    connect(larger, &QPushButton::clicked, this, [this] { enlarge(1); });
    connect(leave, &QPushButton::clicked, this, &LessonView::leaveRequested);
    connect(m_back, &QPushButton::clicked, this, &LessonView::back);
    connect(m_next, &QPushButton::clicked, this, &LessonView::next);

    auto *footer = new QHBoxLayout;
    footer->addWidget(m_verdict, 1);
    for (QPushButton *button : {smaller, larger, leave, m_back, m_next})
        footer->addWidget(button);
    return footer;
}

void LessonView::open(int lesson)
{
    m_current = lesson;
    const LessonText &text = m_lessons[lesson];
    m_position->setText(
        tr("Lesson %1 of %2 · %3").arg(lesson + 1).arg(m_lessons.size()).arg(text.title));
    m_question->setText(text.question);
    m_explanation->setText(text.explanation);
    m_runs = {{{tr("Problem: %1").arg(text.captions[Problem]), {}, {}},
               {tr("Fix: %1").arg(text.captions[Fix]), {}, {}}}};
    for (const Half half : {Problem, Fix})
        m_code.at(half)->setText(text.code.at(half));
    forget(Problem);
    m_next->setFocus();
}

void LessonView::next()
{
    if (m_running)
        return;
    if (!isDone(Fix))
        emit runRequested(m_current, isDone(Problem) ? Fix : Problem);
    else if (m_current + 1 < m_lessons.size())
        open(m_current + 1);
    else
        emit leaveRequested();
}

void LessonView::back()
{
    if (m_runs[Problem].recorder)
        forget(m_runs[Fix].recorder ? Fix : Problem);
    else if (m_current > 0)
        open(m_current - 1);
}

void LessonView::forget(Half half)
{
    emit stopRequested();
    m_running.reset();
    m_runs.at(half).recorder.reset();
    m_runs.at(half).figure.clear();
    m_conclusion.clear();
    updateControls();
}

void LessonView::runStarted(Half half, std::shared_ptr<Recorder> trace)
{
    m_running = half;
    m_runs.at(half).recorder = std::move(trace);
    m_conclusion.clear();
    updateControls();
}

void LessonView::runFinished(Half half, Duration metric, const QString &verdict)
{
    m_running.reset();
    m_runs.at(half).figure = m_lessons[m_current].metric + ": " + Wording::duration(metric);
    m_conclusion = verdict;
    updateControls();
}

void LessonView::runFailed(Half half, const QString &error)
{
    forget(half);
    m_conclusion = error;
    updateControls();
}

void LessonView::updateControls()
{
    m_comparison->setRuns(m_runs);
    m_table->setText(table());
    m_table->parentWidget()->setVisible(!m_table->text().isEmpty());
    m_back->setEnabled(m_current > 0 || m_runs[Problem].recorder);

    QString prompt = tr("Guess the answer, then run the problem. Page Down does that too.");
    QString action = tr("Run the problem");
    if (m_running) {
        prompt = tr("Running for real. Watch the timeline and the pulse.");
        action = tr("Running…");
    } else if (isDone(Fix)) {
        action = m_current + 1 < m_lessons.size() ? tr("Next lesson") : tr("Finish");
    } else if (isDone(Problem)) {
        prompt = tr("That was the problem. Now run the same script with one thing changed.");
        action = tr("Run the fix");
    }
    m_verdict->setText(m_conclusion.isEmpty() ? prompt : m_conclusion);
    setRole(m_verdict, m_conclusion.isEmpty() ? "note" : nullptr);
    m_next->setText(action);
}

// Both runs dispatch the same jobs in the same order, so their rows match.
QString LessonView::table() const
{
    if (!m_lessons[m_current].showsTable || !isDone(Problem))
        return {};
    constexpr int nameWidth = 22;
    constexpr int timeWidth = 10;
    QStringList lines{tr("Blocked the UI thread").leftJustified(nameWidth)};
    for (const Half half : {Problem, Fix}) {
        if (!isDone(half))
            continue;
        lines[0] += (half == Problem ? tr("problem") : tr("fix")).rightJustified(timeWidth);
        {
            const Snapshot snapshot = m_runs.at(half).recorder->snapshot();
            const History &trace = *snapshot;
            for (qsizetype row = 1; const JobRecord &job : trace.jobs) {
                if (row == lines.size())
                    lines << QString::fromStdString(trace.nameOf(job.id)).leftJustified(nameWidth);
                lines[row++] += Wording::duration(job.blocked).rightJustified(timeWidth);
            }
        }
    }
    return lines.join(u'\n');
}

void LessonView::enlarge(int steps)
{
    m_size = std::clamp(m_size + steps, -1, 5);
    const auto setSize = [this](QWidget *widget, QFont font, double factor, bool bold = false) {
        font.setPointSizeF(QApplication::font().pointSizeF() * factor * std::pow(1.12, m_size));
        font.setBold(bold);
        widget->setFont(font);
    };
    setSize(m_question, font(), 1.8, true);
    setSize(m_explanation, font(), 1.3);
    setSize(m_verdict, font(), 1.25, true);
    setSize(m_comparison, font(), 1.15);
    for (QLabel *label : {m_code[Problem], m_code[Fix], m_table})
        setSize(label, QFontDatabase::systemFont(QFontDatabase::FixedFont), 1.05);
    m_verdict->setMinimumHeight(3 * m_verdict->fontMetrics().lineSpacing());
}

} // namespace loopscope
