#include "task_inputs.h"

#include "widgets/style/controls.h"
#include "widgets/style/file_dialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace loopscope {

TaskInputs::TaskInputs()
    : m_form(new QFormLayout(this)), m_file(named(new QLineEdit, "filePath", tr("File to read"))),
      m_source(named(new QComboBox, "newsSource", tr("News source"))),
      m_section(named(new QComboBox, "newsSection", tr("Section of the Times"))),
      m_key(named(new QLineEdit, "apiKey", tr("API key for the Times"))),
      m_newsUrl(named(new QLineEdit, "newsUrl", tr("Feed URL"))),
      m_delay(named(new QSpinBox, "delay", tr("Delay before a task starts")))
{
    m_form->setContentsMargins({});

    m_file->setPlaceholderText(tr("hello.txt, or drop one"));
    m_file->setClearButtonEnabled(true);
    connect(m_file, &QLineEdit::returnPressed, this,
            [this] { emit submitted(TaskInfo::Needs::File); });
    QPushButton *choose = makeButton(tr("Pick…"), "chooseFile");
    choose->setAccessibleName(tr("Pick a file to read"));
    connect(choose, &QPushButton::clicked, this, &TaskInputs::chooseFile);
    auto *fileRow = new QHBoxLayout;
    fileRow->addWidget(m_file);
    fileRow->addWidget(choose);
    m_form->addRow(tr("File"), fileRow);

    addNewsRows();

    m_delay->setRange(0, 600'000);
    m_delay->setSingleStep(500);
    m_delay->setSuffix(tr(" ms"));
    m_delay->setSpecialValueText(tr("none"));
    m_delay->setToolTip(tr("Puts each task on a timer instead of straight into the event queue"));
    m_form->addRow(tr("Delay"), m_delay);
    for (QLabel *label : findChildren<QLabel *>()) // level with the text of its field
        label->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
}

void TaskInputs::addNewsRows()
{
    m_source->addItem(tr("Built-in demo (sample headlines)"), "demo");
    m_source->addItem(tr("New York Times RSS (no key)"), "times-rss");
    m_source->addItem(tr("New York Times Top Stories"), "times");
    m_source->addItem(tr("Any URL"), "url");
    m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_section->addItems({"home", "arts", "books", "business", "health", "movies", "opinion",
                         "politics", "science", "sports", "technology", "travel", "us", "world"});
    m_key->setEchoMode(QLineEdit::Password);
    m_key->setPlaceholderText(qEnvironmentVariableIsEmpty("NYT_API_KEY")
                                  ? tr("API key; never stored")
                                  : tr("taken from NYT_API_KEY"));
    m_newsUrl->setPlaceholderText(tr("URL of an RSS, Atom or JSON feed"));
    m_form->addRow(tr("News"), m_source);
    m_form->addRow(tr("Section"), m_section);
    m_form->addRow(tr("Key"), m_key);
    m_form->addRow(tr("Feed"), m_newsUrl);

    for (const QLineEdit *field : {m_key, m_newsUrl})
        connect(field, &QLineEdit::returnPressed, this,
                [this] { emit submitted(TaskInfo::Needs::Feed); });
    connect(m_source, &QComboBox::currentIndexChanged, this, &TaskInputs::showRowsForSource);
    showRowsForSource();
}

void TaskInputs::showRowsForSource()
{
    const QString source = m_source->currentData().toString();
    m_form->setRowVisible(m_section, source.startsWith(u"times"));
    m_form->setRowVisible(m_key, source == u"times");
    m_form->setRowVisible(m_newsUrl, source == u"url");
}

void TaskInputs::fill(TaskRequest &request, TaskInfo::Needs needs) const
{
    request.delay = std::chrono::milliseconds(m_delay->value());
    if (needs == TaskInfo::Needs::File)
        request.target = m_file->text();
    if (needs != TaskInfo::Needs::Feed)
        return;
    const QString source = m_source->currentData().toString();
    if (source.startsWith(u"times")) {
        request.target = source + u':' + m_section->currentText();
        request.apiKey = m_key->text();
    } else if (source == u"url") { // left empty, it must not pass for the demo
        request.target = m_newsUrl->text().trimmed().isEmpty() ? "https://" : m_newsUrl->text();
    }
}

void TaskInputs::setFile(const QString &path)
{
    m_file->setText(path);
    emit submitted(TaskInfo::Needs::File);
}

void TaskInputs::chooseFile()
{
    askForPath(this, {.title = tr("Read a text file"), .start = m_file->text()},
               [this](const QString &path) { setFile(path); });
}

void TaskInputs::restore(const Preferences &preferences)
{
    m_file->setText(preferences.file);
    m_source->setCurrentIndex(std::max(0, m_source->findData(preferences.newsSource)));
    m_section->setCurrentText(preferences.newsSection);
    m_newsUrl->setText(preferences.newsUrl);
}

void TaskInputs::store(Preferences &preferences) const
{
    preferences.file = m_file->text();
    preferences.newsSource = m_source->currentData().toString();
    preferences.newsSection = m_section->currentText();
    preferences.newsUrl = m_newsUrl->text();
}

} // namespace loopscope
