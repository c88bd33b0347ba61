#pragma once

#include <loopscope/callback.h>
#include <loopscope/observer.h>

#include <exception>
#include <memory>

namespace loopscope::detail {

/// The job behind a callback, as far as the scheduler needs to know it. Loop's thread.
class Owner {
public:
    virtual JobId id() const = 0;
    /// Whether the posts, timers and watches that its callbacks make are its own too.
    virtual bool adoptsWork() const = 0;
    /// Adds to its blocked time.
    virtual void charge(Duration time) = 0;
    /// Fails the job. False if it is too late for that.
    virtual bool absorb(const std::exception_ptr &error) = 0;

protected:
    ~Owner() = default;
};

/// The one thing that the scheduler runs: events, posts, results, timers and watches all hold one.
struct Work {
    Callback callback;
    std::shared_ptr<Owner> owner{};
    Source source = Source::Post;
};

} // namespace loopscope::detail
