#pragma once

#include "loop/trace/recorder.h"
#include "script_file.h"
#include "script_limits.h"

#include <QObject>

#include <memory>
#include <mutex>
#include <optional>

namespace loopscope {

class ScriptHost;
class ThreadWatcher;

struct ScriptOptions {
    Half half = Problem; ///< Which one to run, if the script is a lesson.
    /// Whether anybody can click. If so, a script with a button goes on until it is stopped.
    bool showsButtons = false;
    QString guess{}; ///< For the trace.
    ScriptLimits limits{};
};

struct ScriptEnding {
    Outcome outcome = Outcome::Succeeded; ///< `Cancelled` after `stop()`.
    QString error{};                      ///< A whole sentence, which names `line`.
    int line = 0;
    std::optional<Measures> measures{}; ///< For a lesson that succeeded.
};

/// One run of a script, or of one half of a lesson, on a loop of its own in the UI thread. It
/// begins once control returns to Qt's loop, and is over when nothing more can happen. Destroying
/// it ends the run with no signal.
class ScriptRun : public QObject {
    Q_OBJECT

public:
    /// The UI thread's stalls go to this run's recorder until it ends, so have one run at a time.
    ScriptRun(const ScriptFile &script, ThreadWatcher &watcher, const ScriptOptions &options = {});
    ~ScriptRun() override;

    /// Starts the engine now, which takes some 40 ms, so that the first run need not.
    static void warmUp();

    /// It holds the script, the console and the steps, and outlives the run.
    const std::shared_ptr<Recorder> &recorder() const { return m_recorder; }
    /// Any thread. `ended()` follows.
    void stop();
    /// `when` is the moment of the real click, which a freeze may have kept waiting.
    void click(int button, TimePoint when = Clock::now());

signals:
    // The first two come from inside the script, so their slots must not destroy the run.
    void printed(const loopscope::ConsoleLine &line);
    void buttonAdded(int button, const QString &label);
    /// Comes once, when the recorder is finished. Its slots may destroy the run.
    void ended(const loopscope::ScriptEnding &ending);

private:
    void start();
    void finish();
    ScriptEnding close();

    const std::shared_ptr<Recorder> m_recorder;
    ThreadWatcher &m_watcher;
    Recorder *m_usualRecorder = nullptr;
    ScriptInfo m_info;
    bool m_hasEnded = false;
    std::mutex m_mutex; // keeps `stop()` from a host that is being destroyed
    std::unique_ptr<ScriptHost> m_host;
};

} // namespace loopscope
