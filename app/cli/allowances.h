#pragma once

#include "command_line.h"
#include "loop/trace/history.h"

namespace loopscope {

/// The part of a stall or a start-up that counts against a limit.
Duration countedTime(const CommandLine &line, const Stall &stall);

/// Why the run's stalls fail `limit`, with the options that would accept them. Empty if they pass.
QString stallFailure(const CommandLine &line, Duration limit, const History &run);

} // namespace loopscope
