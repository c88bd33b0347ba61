#pragma once

#include "loop/trace/records.h"

#include <QByteArray>

namespace loopscope {

/// Chrome Trace Event JSON, as docs/trace-format.md describes, with one event on each line.
/// Times are written relative to `records.totals.start`.
QByteArray toTraceJson(const Records &records);

/// Throws `std::runtime_error`, saying why, if the text is damaged, foreign or too new.
Records fromTraceJson(const QByteArray &json);

} // namespace loopscope
