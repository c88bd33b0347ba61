#include "download_panel.h"

#include "download_row.h"
#include "loop/vocabulary/wording.h"
#include "widgets/style/controls.h"
#include "widgets/style/file_dialog.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace loopscope {

namespace {

// Older ones that have ended make way. The log still has them.
constexpr std::size_t maxRows = 20;

} // namespace

DownloadPanel::DownloadPanel(QPushButton *button)
    : m_url(named(new QLineEdit, "downloadUrl", tr("URL to download"))),
      m_preset(named(new QComboBox, "downloadPreset", tr("Demo download"))),
      m_folderButton(makeButton(tr("Folder…"), "downloadFolder")), m_list(new QVBoxLayout)
{
    m_url->setPlaceholderText(tr("URL, or empty for the demo"));
    m_url->setClearButtonEnabled(true);
    m_preset->addItem(tr("Demo: 24 MB in 8 s"), "demo:normal");
    m_preset->addItem(tr("Demo: slow, 60 s"), "demo:slow");
    m_preset->addItem(tr("Demo: stalls part-way"), "demo:stalling");
    m_preset->addItem(tr("Demo: fails part-way"), "demo:failing");
    connect(m_url, &QLineEdit::textChanged, m_preset,
            [this](const QString &text) { m_preset->setEnabled(text.trimmed().isEmpty()); });
    connect(m_url, &QLineEdit::returnPressed, button, &QPushButton::click);
    connect(m_folderButton, &QPushButton::clicked, this, &DownloadPanel::chooseFolder);

    auto *rows = new QWidget;
    rows->setLayout(m_list);
    m_list->setContentsMargins({});
    m_list->addStretch();
    auto *scroll = new QScrollArea;
    scroll->setWidget(rows);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto *layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_url, 0, 0);
    layout->addWidget(button, 0, 1);
    layout->addWidget(m_preset, 1, 0);
    layout->addWidget(m_folderButton, 1, 1);
    layout->addWidget(scroll, 2, 0, 1, 2);
}

QString DownloadPanel::target() const
{
    return m_preset->isEnabled() ? m_preset->currentData().toString() : m_url->text();
}

void DownloadPanel::setFolder(const QString &folder)
{
    m_folder = folder;
    m_folderButton->setToolTip(Wording::toolTip(tr("Downloads go to %1").arg(folder)));
    m_folderButton->setAccessibleDescription(folder);
}

void DownloadPanel::chooseFolder()
{
    askForPath(this, {tr("Download to"), PathQuestion::Kind::Folder, m_folder},
               [this](const QString &path) { setFolder(path); });
}

void DownloadPanel::add(JobId job, const TaskRequest &request)
{
    const QString file = request.target.startsWith(u"demo:")
                             ? "sample.bin"
                             : QUrl::fromUserInput(request.target).fileName();
    const QString name = QString::fromStdString(jobName("download", job));
    auto *row = new DownloadRow(file.isEmpty() ? name : name + " · " + file);
    connect(row, &DownloadRow::cancelRequested, this, [this, job] { emit cancelRequested(job); });
    connect(row, &DownloadRow::retryRequested, this, [this, job, target = request.target] {
        remove(job);
        emit retryRequested(target);
    });
    m_list->insertWidget(0, row);
    setTabOrder(m_folderButton, row->findChild<QPushButton *>());
    m_rows.emplace(job, row);

    while (m_rows.size() > maxRows) {
        const auto oldest = std::ranges::find_if(
            m_rows, [](const auto &entry) { return entry.second->hasEnded(); });
        if (oldest == m_rows.end())
            break;
        remove(oldest->first);
    }
}

void DownloadPanel::remove(JobId job)
{
    if (const auto entry = m_rows.extract(job)) {
        entry.mapped()->hide();
        entry.mapped()->deleteLater();
    }
}

void DownloadPanel::noteProgress(JobId job, Progress progress)
{
    if (const auto found = m_rows.find(job); found != m_rows.end())
        found->second->noteProgress(progress);
}

void DownloadPanel::noteResult(const Result &result)
{
    if (const auto found = m_rows.find(result.id); found != m_rows.end())
        found->second->noteResult(result);
}

void DownloadPanel::refresh()
{
    for (const auto &[job, row] : m_rows)
        row->refresh();
}

} // namespace loopscope
