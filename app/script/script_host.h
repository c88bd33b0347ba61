#pragma once

#include "engine/engine.h"
#include "script_journal.h"
#include "script_loop.h"
#include "script_run.h"

#include <deque>
#include <map>

namespace loopscope {

/// Joins a script to a loop. script_host.cpp gives the script its turns and ends a bad one;
/// script_calls.cpp is what the script may call.
class ScriptHost final : private EngineHost {
    Q_DECLARE_TR_FUNCTIONS(ScriptHost)

public:
    /// `onOver` is called at least once when the run should end, from any thread, and must only
    /// arrange for `close()`. Throws `Failure` if the engine cannot start.
    ScriptHost(ScriptRun &run, const ScriptOptions &options, std::function<void()> onOver);
    ~ScriptHost() override;

    /// Runs the script's top level.
    void start(const std::string &source);
    void click(int button, TimePoint when);
    /// Any thread.
    void stop() { m_guard.stop(); }

    /// Shuts the loop down. Not from one of its callbacks.
    void close();
    /// After `close()`. For a lesson that ran well, this is where it measures `history`.
    ScriptEnding ending(const History &history);
    bool hadMoreSteps() const { return m_journal.isCut(); }

private:
    /// Something that will give the script a turn.
    struct Waiting {
        ScriptCallback kind = ScriptCallback::Start;
        int line = 0;
        std::string label{};       ///< The name of its function.
        std::string subject{};     ///< The name of its job or button.
        TimePoint ready{};         ///< From when it could run.
        std::uint64_t pending = 0; ///< In the history, for a microtask, a post or a click.
        TimerId timer{};
        Duration delay{};
        bool repeats = false;
        JobId job = Span::noJob;
        bool hasSocket = false;
    };
    /// One call of `host()`.
    struct Call {
        const std::string &name;
        const ScriptValues &values;
        int line;

        const ScriptValue &operator[](std::size_t index) const;
        std::string text(std::size_t index) const;
        /// These give nothing for `undefined`, and throw `Failure` for a value that does not fit.
        std::optional<Duration> time(std::size_t index) const;
        std::optional<int> count(std::size_t index, const char *what, int most) const;
    };

    ScriptValue call(const std::string &name, const ScriptValues &arguments, int line) override;
    void microtaskQueued(int line, const std::string &label) override;
    bool frameChanged(ScriptStep step) override;
    bool interrupted(const Frame &where) override;

    void takeTurn(const Waiting &reason, const std::function<Engine::Thrown()> &code);
    void runCallback(const Waiting &reason, const std::function<Engine::Thrown()> &code);
    bool isIdle() const;
    bool mayGoOn();
    void checkMemory();
    void failOn(const Engine::Thrown &thrown);
    void fail(const QString &message, int line);
    void end(ScriptEnding ending);
    void failOnAlarm();
    std::pair<QString, int> whatTookSoLong() const;
    QString memoryMessage() const;

    int addWaiting(Waiting waiting);
    void addPending(Waiting &waiting, Pending::Kind kind);
    void setTimer(int id);
    void timerFired(int id);
    void postArrived(int id, int callback);
    void jobEnded(int id, const Result &result);
    TimePoint addStep(const Call &call, Duration length = {}, std::string subject = {});

    ScriptValue print(const Call &call);
    ScriptValue now(const Call &call);
    ScriptValue startTimer(const Call &call);
    ScriptValue clearTimer(const Call &call);
    ScriptValue compute(const Call &call);
    ScriptValue runJob(const Call &call);
    ScriptValue cancelJob(const Call &call);
    ScriptValue post(const Call &call);
    ScriptValue configure(const Call &call);
    ScriptValue addButton(const Call &call);
    ScriptValue beginLesson(const Call &call);
    ScriptValue takeMeasures(const Call &call);
    ScriptValue reserve(const Call &call);

    ScriptRun &m_run;
    Recorder &m_recorder;
    TimePoint m_origin{};
    const ScriptOptions m_options;
    const std::function<void()> m_onOver;
    ScriptJournal m_journal;
    std::optional<ScriptEnding> m_ending; // set if the run ends early
    bool m_isClosed = false;

    std::map<int, Waiting> m_waiting; // by the number that the prelude knows it by
    std::map<int, Waiting> m_buttons;
    std::deque<Waiting> m_microtasks;
    std::map<Duration, TimePoint> m_lastDue; // of the timers set in this callback, by their delay
    int m_lastId = 0;
    int m_sockets = 0;

    Waiting m_running;
    TimePoint m_runningSince;
    std::uint64_t m_microtasksInARow = 0;
    bool m_isInsideTurn = false;
    std::size_t m_consoleLines = 0;
    std::size_t m_consoleBytes = 0;
    bool m_isLesson = false;
    std::optional<Measures> m_measures;

    // The guard's thread uses the other two, so it is made last and ends first.
    std::unique_ptr<Engine> m_engine;
    ScriptLoop m_loop;
    ScriptGuard m_guard;
};

} // namespace loopscope
