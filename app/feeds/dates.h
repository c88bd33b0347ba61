#pragma once

#include <QDateTime>

namespace loopscope {

/// Reads a date of ISO 8601 or of e-mail, as loosely as feeds write them, and keeps its offset.
/// With no zone it is UTC. Invalid if the text leaves any doubt.
QDateTime readFeedDate(const QString &text);

} // namespace loopscope
