#pragma once

#include "backlog.h"
#include "loop/trace/recorder.h"

#include <QString>

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace loopscope::stacks {

/// The path of `loopscope-symbols`, beside the probe.
QString installedHelper();

/// Gives the stalls of a run their profiles, while they last and once they have ended. Any thread.
///
/// One thread of its own collects samples, on time. Another has them named, which can be slow.
class Profiler {
public:
    Profiler(std::shared_ptr<Recorder> recorder, QString helper);
    /// Drops what has not been named yet.
    ~Profiler();

    /// `number` is what its stalls have as `process`.
    void addProcess(int number, SampledProcess process);
    /// Call it after the last report of the process's stalls.
    void removeProcess(int number);
    /// Call it after the recorder has been told.
    void stallChanged(const Stall &stall);
    /// Waits until every stall that was reported has its profile. Nothing is sampled afterwards.
    void finish();

private:
    struct Source {
        std::shared_ptr<Collector> collector{}; ///< Null once it has given its last.
        bool hasGone = false;
        TimePoint collectedUntil{};
        Backlog backlog{};
        std::map<TimePoint, Stall> stalls{}; ///< Those with news, by start.
    };
    /// One stall's news, taken from its source.
    struct Work {
        Stall stall;
        std::vector<Sample> samples;
        std::optional<Usage> atStart;
        std::optional<Usage> atEnd;
        std::vector<std::string> notes;
    };
    class Namer;

    void collect(const std::stop_token &stop);
    bool collectOnce();
    void name(const std::stop_token &giveUp);
    std::optional<Work> takeWork();

    const std::shared_ptr<Recorder> m_recorder;
    const QString m_helper;
    std::mutex m_mutex; // guards all but the threads
    std::map<int, Source> m_sources;
    int m_lastServed = 0;
    bool m_isFinishing = false;
    std::condition_variable_any m_workArrived;
    std::condition_variable_any m_sourcesChanged;
    bool m_hasChangedSources = false;
    std::jthread m_collecting;
    std::jthread m_naming;
};

} // namespace loopscope::stacks
