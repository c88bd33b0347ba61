#pragma once

#include "loop/vocabulary/task_values.h"

#include <QWidget>

#include <map>

class QComboBox;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace loopscope {

class DownloadRow;

/// What to download and where to, and a row for each download, newest first.
class DownloadPanel : public QWidget {
    Q_OBJECT

public:
    /// Takes over the task's button.
    explicit DownloadPanel(QPushButton *button);

    QString target() const;
    QString folder() const { return m_folder; }
    void setFolder(const QString &folder);
    void chooseFolder();

    void add(JobId job, const TaskRequest &request);
    void noteProgress(JobId job, Progress progress);
    void noteResult(const Result &result);
    void refresh();

signals:
    void cancelRequested(loopscope::JobId job);
    void retryRequested(const QString &target);

private:
    void remove(JobId job);

    QLineEdit *m_url;
    QComboBox *m_preset;
    QPushButton *m_folderButton;
    QVBoxLayout *m_list;
    QString m_folder;
    std::map<JobId, DownloadRow *> m_rows;
};

} // namespace loopscope
