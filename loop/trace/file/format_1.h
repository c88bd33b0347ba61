#pragma once

#include "loop/trace/history.h"

namespace loopscope::traceformat {

/// Makes today's history of one read from format 1, in which a job has only its latest record, a
/// culprit is a sentence, and a watched program's passes stand as jobs. `load` is the last one.
void upgradeFormat1(History &history, const Load &load);

} // namespace loopscope::traceformat
