#include "log_view.h"

#include "widgets/style/colors.h"
#include "widgets/style/controls.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QTableView>

namespace loopscope {

namespace {

// More would freeze the window. A saved trace holds everything.
constexpr int maxCopiedRows = 5000;

/// Colours the cells that a reader looks for.
class LogDelegate : public QStyledItemDelegate {
public:
    LogDelegate(const LogModel &log, LogFilter &filter)
        : QStyledItemDelegate(&filter), m_log(log), m_filter(filter)
    {
    }

protected:
    void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const JobRecord &job = m_log.job(m_filter.mapToSource(index).row());
        const Colors colors = Colors::of(QApplication::palette());
        const auto stress = [option](const QColor &color) {
            option->palette.setColor(QPalette::Text, color);
            option->font.setBold(true);
        };
        const bool wentWrong =
            job.stage == Stage::Refused || (job.hasEnded() && job.outcome == Outcome::Failed);
        if ((index.column() == LogModel::Blocked && job.blocked >= stallThreshold &&
             job.mode == Mode::Sync) ||
            (index.column() == LogModel::Outcome && wentWrong))
            stress(colors.frozen);
        else if (index.column() == LogModel::Waited && job.waited >= stallThreshold)
            stress(colors.waiting);
        else if (index.column() == LogModel::Time)
            option->palette.setColor(QPalette::Text, colors.muted);
    }

private:
    const LogModel &m_log;
    const LogFilter &m_filter;
};

QString longestJobName(JobId id)
{
    return QString::fromStdString(jobName("fetch-latest-news", id));
}

// A spreadsheet would run a pasted cell that starts like a formula.
QString asPlainCell(const QString &text)
{
    return !text.isEmpty() && QStringView(u"=+-@\"").contains(text.front()) ? u'\'' + text : text;
}

} // namespace

LogView::LogView()
    : m_table(makeTable(&m_filter, "log", tr("Event log"))), m_tools(new QWidget(this)),
      m_follow(new QCheckBox(tr("Follow"))), m_clear(makeButton(tr("Clear"), "clearLog"))
{
    makeTools();
    m_table->setItemDelegate(new LogDelegate(m_log, m_filter));
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_table);

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &LogView::announceSelection);
    // Only the user's own scrolling triggers an action.
    const QScrollBar *bar = m_table->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_follow->setChecked(bar->sliderPosition() == bar->maximum()); });
    connect(new QShortcut(QKeySequence::Copy, m_table, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, &LogView::copy);
}

LogView::~LogView()
{
    delete m_table; // before the models that it shows
}

void LogView::makeTools()
{
    auto *filter = named(new QLineEdit, "logFilter", tr("Filter the log"));
    filter->setPlaceholderText(tr("Filter"));
    filter->setClearButtonEnabled(true);
    filter->setMaximumWidth(14 * fontMetrics().height());
    connect(filter, &QLineEdit::textChanged, this,
            [this](const QString &text) { m_filter.setText(text); });

    m_follow->setObjectName("followLog");
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Keep the newest job in view"));
    connect(m_follow, &QCheckBox::clicked, m_table, [this](bool follow) {
        if (follow)
            m_table->scrollToBottom();
    });
    QPushButton *copyButton = makeButton(tr("Copy"), "copyLog");
    copyButton->setToolTip(
        tr("Copy the selected rows, or else all; at most the last %1").arg(maxCopiedRows));
    connect(copyButton, &QPushButton::clicked, this, &LogView::copy);
    m_clear->setToolTip(tr("Clear the log, the timeline and the figures"));
    connect(m_clear, &QPushButton::clicked, this, &LogView::clearRequested);

    auto *layout = new QHBoxLayout(m_tools);
    layout->setContentsMargins({});
    for (QWidget *tool : std::initializer_list<QWidget *>{filter, m_follow, copyButton, m_clear}) {
        tool->setProperty("small", true);
        layout->addWidget(tool);
    }
}

void LogView::reset(bool clearable, bool otherProgram)
{
    m_log.reset();
    m_clear->setVisible(clearable);
    m_follow->setChecked(true);

    m_widest =
        QStringList{"99.999",       otherProgram ? QString(60, u'x') : longestJobName(JobId{99}),
                    "Non-blocking", "UI thread",
                    "<0.01 ms",     "<0.01 ms",
                    "succeeded",    "Details"};
    for (int column = 0; column < m_widest.size(); ++column)
        fit(column);
    for (const int column : {LogModel::Mode, LogModel::Thread, LogModel::Waited, LogModel::Outcome})
        m_table->setColumnHidden(column, otherProgram);
}

void LogView::refresh(SharedTrace &trace)
{
    const QScopedValueRollback changing(m_changing, true);
    if (!m_log.catchUp(trace))
        return;
    // Times and job numbers gain digits as a run goes on.
    const int last = m_log.rowCount() - 1;
    widen(LogModel::Time, m_log.text(0, LogModel::Time)); // negative, if it outlived a Clear
    widen(LogModel::Time, m_log.text(last, LogModel::Time));
    widen(LogModel::Job, longestJobName(m_log.job(last).id));
    if (m_follow->isChecked())
        m_table->scrollToBottom();
}

void LogView::widen(int column, const QString &text)
{
    if (text.size() <= m_widest[column].size())
        return;
    m_widest[column] = text;
    fit(column);
}

void LogView::fit(int column)
{
    m_table->setColumnWidth(column, fontMetrics().horizontalAdvance(m_widest[column]) + 15);
}

void LogView::select(std::optional<JobId> job)
{
    const QScopedValueRollback changing(m_changing, true);
    const QModelIndex index =
        job ? m_filter.mapFromSource(m_log.index(m_log.rowOf(*job), 0)) : QModelIndex();
    m_table->clearSelection();
    if (!index.isValid())
        return;
    m_follow->setChecked(false);
    m_table->selectRow(index.row());
    m_table->scrollTo(index);
}

void LogView::follow()
{
    m_follow->setChecked(true);
}

void LogView::announceSelection()
{
    if (m_changing)
        return;
    const QItemSelection selection = m_table->selectionModel()->selection();
    if (selection.isEmpty()) {
        emit jobSelected(std::nullopt);
        return;
    }
    m_follow->setChecked(false);
    emit jobSelected(m_log.job(m_filter.mapToSource(selection.last().bottomRight()).row()).id);
}

void LogView::copy()
{
    const QItemSelection selection = m_table->selectionModel()->selection();
    QStringList lines;
    for (int row = m_filter.rowCount() - 1; row >= 0 && lines.size() < maxCopiedRows; --row) {
        const auto hasRow = [row](const QItemSelectionRange &range) {
            return range.top() <= row && row <= range.bottom();
        };
        if (!selection.isEmpty() && std::ranges::none_of(selection, hasRow))
            continue;
        QStringList cells;
        for (int column = 0; column < LogModel::ColumnCount; ++column)
            cells << asPlainCell(m_filter.index(row, column).data().toString());
        lines.prepend(cells.join(u'\t') + u'\n');
    }
    QApplication::clipboard()->setText(lines.join(QString()));
}

} // namespace loopscope
