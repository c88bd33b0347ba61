#include "headless_script.h"

#include <QEventLoop>

namespace loopscope {

HeadlessScripts::HeadlessScripts(const CommandLine &line)
    : m_timeLimit(line.timeLimit.value_or(std::chrono::seconds(15))), m_interrupt([this](int) {
          const std::scoped_lock lock(m_mutex);
          m_interrupted = true;
          if (m_current)
              m_current->stop();
      })
{
}

HeadlessScripts::Ran HeadlessScripts::run(const ScriptFile &script, ScriptOptions options,
                                          const std::function<void(const ConsoleLine &)> &onLine)
{
    options.limits.wholeRun = m_timeLimit;
    ScriptRun run(script, m_watcher, options);
    Ran ran{{}, run.recorder()};
    QEventLoop host;
    QObject::connect(&run, &ScriptRun::printed, &host, onLine);
    QObject::connect(&run, &ScriptRun::ended, &host, [&](const ScriptEnding &ending) {
        ran.ending = ending;
        host.quit();
    });
    setCurrent(&run);
    host.exec();
    setCurrent(nullptr);
    return ran;
}

void HeadlessScripts::setCurrent(ScriptRun *run)
{
    const std::scoped_lock lock(m_mutex);
    m_current = run;
    if (run && m_interrupted)
        run->stop();
}

} // namespace loopscope
