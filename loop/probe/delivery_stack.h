#pragma once

#include "loop/trace/records.h"

#include <QEvent>
#include <QHash>
#include <QString>

#include <string>
#include <vector>

class QObject;

namespace loopscope {

/// The Qt events that are being delivered, one inside another, and which of them is to blame for
/// the time since `restart()`.
///
/// The culprit of a long handler is the deepest single delivery that took at least half of it. So
/// a slow timer is named rather than the quick paints that it sent, and a slow button rather than
/// the window that passed it the click.
class DeliveryStack {
public:
    /// `loopLevel` counts the event loops that are running. A delivery that began at a lower level
    /// than the next is only waiting for an inner loop, such as a modal dialog's.
    void push(const QObject &receiver, QEvent::Type type, int loopLevel, TimePoint now);
    void pop(TimePoint now);
    bool isEmpty() const { return m_depth == 0; }

    void restart(TimePoint now);
    /// When a loop last finished delivering an event, or else the restart.
    TimePoint lastEnd() const { return m_lastEnd; }
    /// Describes the time from the restart to `end`, including what is still being delivered.
    Stall verdict(TimePoint end) const;

private:
    struct Suspect {
        QString label;
        Duration own{};   // of the delivery named
        Duration outer{}; // of the outermost one that it stands for
    };

    // Names are copied because a handler may delete its own receiver.
    struct Frame {
        std::string className;
        QString objectName;
        QString parentName;
        QEvent::Type type = QEvent::None;
        int loopLevel = 0;
        TimePoint start;
        Suspect longestChild;

        QString label() const;
    };

    bool isOutermost(std::size_t index) const;
    Suspect judge(const Frame &frame, const Suspect &child, TimePoint end) const;
    Suspect judgeOpenFrames(TimePoint end) const;

    std::vector<Frame> m_frames; // reused, so that a delivery allocates nothing
    std::size_t m_depth = 0;
    TimePoint m_start;
    TimePoint m_lastEnd;
    Suspect m_longest;
    TimePoint m_lastSample;
    QHash<QString, Duration> m_samples;
};

} // namespace loopscope
