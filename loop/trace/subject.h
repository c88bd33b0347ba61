#pragma once

#include "records.h"

namespace loopscope {

/// Names one thing in a history: what a bar or a row stands for, and what the user has chosen.
struct Subject {
    enum class Kind : std::uint8_t { None, Job, Pending, Callback, Pass, Stall, Startup };

    Subject() = default;
    Subject(JobId job)
        : kind(job == Span::noJob ? Kind::None : Kind::Job),
          id(job == Span::noJob ? 0 : static_cast<std::uint64_t>(job))
    {
    }
    Subject(const Pending &pending) : kind(Kind::Pending), id(pending.id) {}
    Subject(const Pass &pass) : Subject(Kind::Pass, pass.end) {}
    Subject(const Stall &stall)
        : Subject(stall.isStartup ? Kind::Startup : Kind::Stall, stall.start)
    {
    }
    /// A job's callback stands for the job.
    Subject(const Span &span)
        : Subject(span.job == Span::noJob ? Subject(Kind::Callback, span.start) : Subject(span.job))
    {
    }

    explicit operator bool() const { return kind != Kind::None; }
    auto operator<=>(const Subject &) const = default;

    /// `Span::noJob` unless it is one.
    JobId job() const { return kind == Kind::Job ? JobId{id} : Span::noJob; }
    /// For the kinds that are known by a time.
    TimePoint time() const { return TimePoint(Duration(static_cast<Duration::rep>(id))); }

    Kind kind = Kind::None;
    std::uint64_t id = 0;

private:
    Subject(Kind what, TimePoint when)
        : kind(what), id(static_cast<std::uint64_t>(when.time_since_epoch().count()))
    {
    }
};

} // namespace loopscope
