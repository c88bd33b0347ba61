#pragma once

#include "loop/trace/blame.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace loopscope {

/// Who held up whom, in one sentence, beside the buttons that act on the loop.
class BlameBar : public QWidget {
    Q_OBJECT

public:
    BlameBar();

    /// `hint` stands in while there is nobody to blame. Only our own live loop has buttons.
    void setBlame(const Blame &blame, const QString &hint, bool ownLoop);
    void setPaused(bool paused);

signals:
    void rerunRequested(loopscope::JobId job);
    void pauseToggled();
    void stepRequested();

private:
    QLabel *m_sentence;
    QPushButton *m_rerun;
    QPushButton *m_pause;
    QPushButton *m_step;
    JobId m_culprit = Span::noJob;
};

} // namespace loopscope
