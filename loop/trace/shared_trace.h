#pragma once

#include "recorder.h"
#include "trace.h"

#include <functional>
#include <mutex>
#include <utility>

namespace loopscope {

/// A recorder and the trace that it feeds. Any thread.
///
/// Whoever reads brings the trace up to date first. That is how a drawing thread stays current
/// while the UI thread is frozen.
class SharedTrace {
public:
    explicit SharedTrace(TimePoint start = Clock::now()) : m_recorder(start) { catchUp(); }
    /// A run that is over, such as one read from a file.
    explicit SharedTrace(Records whole) : SharedTrace()
    {
        const TimePoint end = whole.totals.end;
        m_trace.add(std::move(whole));
        m_trace.finish(end);
    }

    Recorder &recorder() { return m_recorder; }

    /// Gives what `reader(const Trace &)` gives. Other readers wait meanwhile, so be quick.
    auto read(const auto &reader)
    {
        return edit([&](const Trace &trace) { return std::invoke(reader, trace); });
    }

    auto edit(const auto &editor)
    {
        const std::scoped_lock lock(m_mutex);
        catchUp();
        return editor(m_trace);
    }

    /// Forgets what has ended, and counts from zero.
    void clear()
    {
        edit([this](Trace &trace) {
            trace.clear();
            m_recorder.resetTotals(Clock::now());
        });
    }

private:
    void catchUp()
    {
        if (std::optional<Records> batch = m_recorder.take())
            m_trace.add(std::move(*batch));
    }

    Recorder m_recorder;
    std::mutex m_mutex;
    Trace m_trace;
};

} // namespace loopscope
