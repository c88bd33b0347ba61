#pragma once

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace loopscope {

class DownloadList;

/// What to download and where to, and the list of downloads.
class DownloadPanel : public QWidget {
    Q_OBJECT

public:
    /// Puts a task's button, if there is one, beside the URL.
    explicit DownloadPanel(QPushButton *button);

    DownloadList &list() const { return *m_list; }

    QString target() const;
    QString folder() const { return m_folder; }
    void setFolder(const QString &folder);
    void chooseFolder();

private:
    QLineEdit *m_url;
    QComboBox *m_preset;
    QPushButton *m_folderButton;
    DownloadList *m_list;
    QString m_folder;
};

} // namespace loopscope
