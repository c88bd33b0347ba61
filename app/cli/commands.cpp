#include "commands.h"

#include "app/system/trace_file.h"
#include "loop/trace/recorder.h"

namespace loopscope {

QString saveTraceIfAsked(const CommandLine &line, const Recorder &recorder)
{
    try {
        if (!line.trace.isEmpty())
            saveTrace(recorder.finishedCopy(), line.trace);
        return {};
    } catch (const Failure &failure) {
        return failure.what();
    }
}

} // namespace loopscope
