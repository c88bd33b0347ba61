#include "session.h"

#include "app/system/run_info.h"
#include "task.h"

namespace loopscope {

namespace {

LoopOptions recordedBy(Recorder &recorder, LoopOptions options)
{
    options.observer = &recorder;
    return options;
}

} // namespace

Session::Session(LoopOptions options)
    : m_recorder(std::make_shared<Recorder>(describeRun())),
      m_loop(m_driver, recordedBy(*m_recorder, options))
{
    installTasks(m_loop, m_demo);
}

} // namespace loopscope
