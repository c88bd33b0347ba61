#include "commands.h"

#include "app/system/trace_file.h"
#include "loop/trace/shared_trace.h"

namespace loopscope {

QString saveTraceIfAsked(const CommandLine &line, SharedTrace &trace)
{
    try {
        if (!line.trace.isEmpty())
            saveTrace(trace.read(&Trace::records), line.trace);
        return {};
    } catch (const Failure &failure) {
        return failure.what();
    }
}

} // namespace loopscope
