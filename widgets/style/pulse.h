#pragma once

#include <QBasicTimer>
#include <QWidget>

namespace loopscope {

/// A spinner that an ordinary Qt timer turns, so that it really stops when the UI thread does.
class Pulse : public QWidget {
    Q_OBJECT

public:
    Pulse();

    int beats() const { return m_beats; }

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void timerEvent(QTimerEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    QBasicTimer m_timer;
    int m_beats = 0;
};

} // namespace loopscope
