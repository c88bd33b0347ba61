#pragma once

#include "app/net/demo_server.h"
#include "script_guard.h"

#include <loopscope/loop.h>
#include <loopscope/qt_driver.h>

#include <QCoreApplication>

#include <functional>
#include <mutex>
#include <optional>
#include <set>

namespace loopscope {

/// Real work: searches for primes for that long, or until `giveUp`, and says how many it found.
int countPrimes(Duration time, const std::function<bool()> &giveUp);

/// A script's loop, and the five jobs that it may run. None takes a path or an address, so a script
/// reaches only the bundled text and the demo server, and a download is counted and thrown away.
class ScriptLoop {
    Q_DECLARE_TR_FUNCTIONS(ScriptLoop)

public:
    /// A job on the UI thread is a hold of `guard`, which need not be whole before one runs.
    ScriptLoop(Observer &observer, ScriptGuard &guard);
    ~ScriptLoop();

    /// Throws `Failure` once the loop has been made.
    LoopOptions &options();
    /// Made at first use, so that a script can configure it.
    Loop &loop();

    /// Throws `Failure` for an unknown task, or a time that the demo server cannot take.
    static Event eventFor(const std::string &task, Mode mode, std::optional<Duration> time);
    /// The name by which a script asks for the jobs with this key.
    static QString taskOf(const std::string &key);

    Admission<JobId> dispatch(Event event, ResultCallback onResult);
    /// Also cancels those dispatched later. Any thread.
    void cancelJobs();

private:
    void installTasks(Loop &loop);
    void onBlocking(Loop &loop, const std::string &key, Handler handler);

    ScriptGuard &m_guard;
    LoopOptions m_options;
    std::mutex m_mutex; // guards the next two
    std::set<JobId> m_jobs;
    bool m_isCancelled = false;
    QtDriver m_driver;
    DemoServer m_demo;
    std::unique_ptr<Loop> m_loop;
};

} // namespace loopscope
