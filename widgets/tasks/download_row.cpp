#include "download_row.h"

#include "loop/vocabulary/wording.h"
#include "widgets/style/controls.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace loopscope {

namespace {

// A progress bar counts in an int, which a byte count can overflow.
constexpr int barSteps = 1000;

} // namespace

DownloadRow::DownloadRow(const QString &title)
    : m_title(makeLabel(title)),
      m_bar(named(new QProgressBar, "progress", tr("Progress of %1").arg(title))),
      m_detail(makeParagraph(tr("Waiting for data"), "note")),
      m_button(makeButton(tr("Cancel"), "downloadAction"))
{
    setProperty("role", "card");
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_detail->setObjectName("downloadDetail");
    m_bar->setRange(0, barSteps);
    m_bar->setValue(0);
    m_bar->setTextVisible(false);
    m_button->setProperty("small", true);
    m_button->setAccessibleDescription(title);
    connect(m_button, &QPushButton::clicked, this, &DownloadRow::act);

    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(9, 6, 9, 6);
    layout->setSpacing(4);
    layout->setColumnStretch(0, 1);
    layout->addWidget(m_title, 0, 0);
    layout->addWidget(m_button, 0, 1);
    layout->addWidget(m_bar, 1, 0, 1, 2);
    layout->addWidget(m_detail, 2, 0, 1, 2);
}

void DownloadRow::refresh()
{
    if (m_shownOutcome)
        return;
    if (m_result) {
        showResult(*m_result);
    } else if (m_progress) {
        const auto [done, total] = *m_progress;
        m_bar->setMaximum(total > 0 ? barSteps : 0);
        if (total > 0)
            m_bar->setValue(static_cast<int>(barSteps * static_cast<double>(done) /
                                             static_cast<double>(total)));
        m_detail->setText(Wording::progress(*m_progress, m_rate.sample(Clock::now(), done)));
    }
}

void DownloadRow::showResult(const Result &result)
{
    m_shownOutcome = result.outcome;
    m_bar->hide();
    if (result.outcome == Outcome::Succeeded) {
        const TaskResult saved = taskResultOf(result);
        m_path = saved.path;
        m_title->setText(QFileInfo(m_path).fileName());
        m_detail->setText(saved.text);
        m_button->setText(tr("Show in folder"));
        return;
    }
    const bool failed = result.outcome == Outcome::Failed;
    m_detail->setText(failed ? QString::fromStdString(result.error)
                             : tr("Cancelled. Nothing was saved."));
    setRole(m_detail, failed ? "error" : "note");
    m_button->setText(tr("Retry"));
}

// Goes by what the button says, which may be a moment behind the result.
void DownloadRow::act()
{
    if (!m_shownOutcome)
        emit cancelRequested();
    else if (m_shownOutcome == Outcome::Succeeded)
        QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(m_path).absolutePath()));
    else
        emit retryRequested();
}

} // namespace loopscope
