#include "session.h"

#include "task.h"

namespace loopscope {

namespace {

LoopOptions recordedBy(Recorder &recorder, LoopOptions options)
{
    options.observer = &recorder;
    return options;
}

} // namespace

Session::Session(LoopOptions options) : m_loop(m_driver, recordedBy(m_trace->recorder(), options))
{
    installTasks(m_loop, m_demo);
}

} // namespace loopscope
