#pragma once

#include "loop/vocabulary/rate_meter.h"
#include "loop/vocabulary/task_values.h"

#include <QFrame>

#include <optional>

class QLabel;
class QProgressBar;
class QPushButton;

namespace loopscope {

/// One download: its bar, and Cancel, Retry or Show in folder.
///
/// Progress and results arrive inside the loop's callbacks, whose time counts as blocked. So they
/// are only noted there, and shown by `refresh()`.
class DownloadRow : public QFrame {
    Q_OBJECT

public:
    explicit DownloadRow(const QString &title);

    void noteProgress(Progress progress) { m_progress = progress; }
    void noteResult(const Result &result) { m_result = result; }
    bool hasEnded() const { return m_result.has_value(); }
    void refresh();

signals:
    void cancelRequested();
    void retryRequested();

private:
    void showResult(const Result &result);
    void act();

    QLabel *m_title;
    QProgressBar *m_bar;
    QLabel *m_detail;
    QPushButton *m_button;
    RateMeter m_rate;
    std::optional<Progress> m_progress;
    std::optional<Result> m_result;
    std::optional<Outcome> m_shownOutcome;
    QString m_path;
};

} // namespace loopscope
