#pragma once

#include "command_line.h"

namespace loopscope {

class Recorder;
class WatchedProgram;

enum ExitStatus : std::uint8_t { Success = 0, Failed = 1, WrongUsage = 2, Cancelled = 130 };

// Each gives the exit status, or throws `Failure`.
int runWindow(const CommandLine &line);
int runTask(const CommandLine &line);
int runLesson(const CommandLine &line);
int runScript(const CommandLine &line);
int runReport(const CommandLine &line);
int runHeadlessWatch(const CommandLine &line);

/// Prints what was found, and gives the exit status.
int reportWatch(const CommandLine &line, WatchedProgram &program);
/// Gives the error, if there is one: the run's own result must still be reported.
QString saveTraceIfAsked(const CommandLine &line, const Recorder &recorder);

} // namespace loopscope
