#include "delivery_stack.h"

#include <QMetaEnum>
#include <QObject>

#include <algorithm>

namespace loopscope {

namespace {

// Making a label costs more than a quick event does. Those are sampled at this interval instead.
constexpr Duration worthALabel = std::chrono::microseconds(250);
constexpr qsizetype maxSampledLabels = 1000;
constexpr qsizetype maxNameLength = 200;

QString nearestParentName(const QObject &object)
{
    for (const QObject *parent = object.parent(); parent; parent = parent->parent()) {
        if (QString name = parent->objectName(); !name.isEmpty())
            return name;
        if (!parent->parent())
            return QString::fromLatin1(parent->metaObject()->className());
    }
    return {};
}

QString eventName(QEvent::Type type)
{
    const char *name = QMetaEnum::fromType<QEvent::Type>().valueToKey(type);
    return name ? QString::fromLatin1(name) : QStringLiteral("event %1").arg(int{type});
}

} // namespace

QString DeliveryStack::Frame::label() const
{
    QString text = QString::fromStdString(className);
    if (!objectName.isEmpty())
        text += " \"" + objectName.left(maxNameLength) + u'"';
    if (!parentName.isEmpty())
        text += " in " + parentName.left(maxNameLength);
    return text + ", " + eventName(type);
}

void DeliveryStack::push(const QObject &receiver, QEvent::Type type, int loopLevel, TimePoint now)
{
    const bool outermost = m_depth == 0 || m_frames[m_depth - 1].loopLevel != loopLevel;
    if (outermost && now - m_lastEnd > std::max(worthALabel, m_longest.outer))
        m_longest = judgeOpenFrames(now);

    if (m_depth == m_frames.size())
        m_frames.emplace_back();
    Frame &frame = m_frames[m_depth++];
    frame.className = receiver.metaObject()->className();
    frame.objectName = receiver.objectName();
    frame.parentName = nearestParentName(receiver);
    frame.type = type;
    frame.loopLevel = loopLevel;
    frame.start = now;
    frame.longestChild.own = frame.longestChild.outer = {};
}

void DeliveryStack::pop(TimePoint now)
{
    Frame &frame = m_frames[--m_depth];
    const bool outermost = isOutermost(m_depth);
    Suspect &rival = outermost ? m_longest : m_frames[m_depth - 1].longestChild;
    if (now - std::max(frame.start, m_lastEnd) > std::max(worthALabel, rival.outer))
        rival = judge(frame, frame.longestChild, now);
    if (!outermost)
        return;

    m_lastEnd = now;
    if (now - m_lastSample >= worthALabel) {
        if (const QString label = frame.label();
            m_samples.size() < maxSampledLabels || m_samples.contains(label))
            m_samples[label] += now - m_lastSample;
        m_lastSample = now;
    }
}

void DeliveryStack::restart(TimePoint now)
{
    m_start = m_lastEnd = m_lastSample = now;
    m_longest = {};
    m_samples.clear();
    for (std::size_t index = 0; index < m_depth; ++index)
        m_frames[index].longestChild = {};
}

Stall DeliveryStack::verdict(TimePoint end) const
{
    Stall stall{.start = m_start, .end = end};
    const Suspect open = judgeOpenFrames(end);
    const Suspect &longest = open.outer > m_longest.outer ? open : m_longest;
    if (m_samples.isEmpty() || 2 * longest.outer >= stall.duration() ||
        longest.outer >= stallThreshold) {
        stall.cause.words = longest.label.toStdString();
    } else {
        stall.kind = StallKind::Flood;
        stall.cause.words =
            std::max_element(m_samples.begin(), m_samples.end()).key().toStdString();
    }
    return stall;
}

bool DeliveryStack::isOutermost(std::size_t index) const
{
    return index == 0 || m_frames[index - 1].loopLevel != m_frames[index].loopLevel;
}

// Time that the frame spent waiting for an inner loop ended at `m_lastEnd`, and does not count.
DeliveryStack::Suspect DeliveryStack::judge(const Frame &frame, const Suspect &child,
                                            TimePoint end) const
{
    const Duration time = end - std::max(frame.start, m_lastEnd);
    if (child.own > Duration{} && 2 * child.own >= time)
        return {child.label, child.own, time};
    return {frame.label(), time, time};
}

DeliveryStack::Suspect DeliveryStack::judgeOpenFrames(TimePoint end) const
{
    if (m_depth == 0)
        return {QStringLiteral("code outside any event, such as main()"), end - m_lastEnd,
                end - m_lastEnd};
    Suspect inner;
    for (std::size_t index = m_depth - 1;; --index) {
        const Frame &frame = m_frames[index];
        inner =
            judge(frame, inner.outer > frame.longestChild.outer ? inner : frame.longestChild, end);
        if (isOutermost(index))
            return inner;
    }
}

} // namespace loopscope
