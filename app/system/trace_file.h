#pragma once

#include "loop/trace/history.h"

#include <QString>

namespace loopscope {

/// Both take seconds for a large trace, so the window calls them on another thread.
/// Both throw `Failure`, naming the file and the cause.
void saveTrace(const History &history, const QString &path);
History loadTrace(const QString &path);

/// Throws now if `saveTrace()` could not write there, so that a long run is not lost at its end.
void requireTraceWritable(const QString &path);

} // namespace loopscope
