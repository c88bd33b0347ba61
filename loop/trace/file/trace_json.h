#pragma once

#include "loop/trace/history.h"

#include <QByteArray>

#include <functional>

class QIODevice;

namespace loopscope {

/// Chrome Trace Event JSON, as docs/trace-format.md describes, given to `write` a piece at a time.
/// The history must be finished.
void writeTraceJson(const History &history, const std::function<void(const QByteArray &)> &write);

/// Reads any format up to ours, one event at a time, from a device that can seek.
/// Throws `std::runtime_error`, saying why, if the text is damaged, foreign or too new.
History readTraceJson(QIODevice &device);

} // namespace loopscope
