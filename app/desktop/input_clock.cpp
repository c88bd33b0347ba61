#include "input_clock.h"

#include <QCoreApplication>
#include <QInputEvent>

namespace loopscope {

namespace {

using namespace std::chrono_literals;

// Anything dispatched this soon after an input event is taken to be its doing.
constexpr Duration stillHandling = 100ms;
// Timestamps are whole milliseconds, so a lag this small may be only rounding.
constexpr Duration resolution = 2ms;
constexpr Duration worthRecording = 10ms;

} // namespace

InputClock::InputClock(std::shared_ptr<Recorder> recorder) : m_recorder(std::move(recorder))
{
    QCoreApplication::instance()->installEventFilter(this);
}

std::optional<TimePoint> InputClock::inputTime() const
{
    if (Clock::now() - m_heard > stillHandling || m_heard - m_made <= resolution)
        return std::nullopt;
    return m_made;
}

bool InputClock::eventFilter(QObject *receiver, QEvent *event)
{
    // Windows get input first, as the system sent it; widgets get copies.
    if (!event->isInputEvent() || !receiver->isWindowType())
        return false;
    const auto stamp = static_cast<quint32>(static_cast<QInputEvent *>(event)->timestamp());
    if (stamp == 0)
        return false;

    m_heard = Clock::now();
    const auto ours = static_cast<quint32>(m_heard.time_since_epoch() / 1ms);
    const auto lag = static_cast<qint32>(ours - stamp - m_offset.value_or(ours - stamp));
    if (lag <= 0)
        m_offset = ours - stamp;
    m_made = m_heard - std::max(lag, 0) * 1ms;
    if (m_heard - m_made >= worthRecording)
        record(*event, stamp);
    return false;
}

void InputClock::record(const QEvent &event, quint32 stamp)
{
    // A key is offered as a shortcut first, and may then come again as a key.
    const bool isKey = event.type() == QEvent::ShortcutOverride || event.type() == QEvent::KeyPress;
    if (isKey) {
        const int key = static_cast<const QKeyEvent &>(event).key();
        if ((key >= Qt::Key_Shift && key <= Qt::Key_Alt) ||
            std::exchange(m_lastKeyStamp, stamp) == stamp)
            return;
    } else if (event.type() != QEvent::MouseButtonRelease) { // on which a button acts
        return;
    }
    m_recorder->addPending({.kind = Pending::Kind::Input,
                            .label = isKey ? "key press" : "click",
                            .queued = m_made,
                            .ended = m_heard,
                            .ran = true});
}

} // namespace loopscope
