#include "cases.h"
#include "loop/trace/recorder.h"
#include "qt_host.h"

#include <loopscope/epoll_driver.h>
#include <loopscope/loop.h>
#include <loopscope/qt_driver.h>

namespace loopscope::bench {

namespace {

/// Its `offload` is a whole job: found by key, timed, and open to a cancel.
class Ours {
public:
    static constexpr int divisor = 1;

    Ours()
    {
        m_loop.on("job", [](const Event &, Job &) { return Output(); });
    }

    void run() { m_loop.run(); }
    void stop() { m_loop.stop(); }
    void post(auto callback) { m_loop.post(callback); }
    void offload(auto onDone)
    {
        m_loop.dispatch({"job", {}, Mode::Worker}, [onDone](const Result &) { onDone(); });
    }

    void makeTimers(int count, std::function<void()> onTimer)
    {
        m_timers.resize(count);
        m_onTimer = std::move(onTimer);
    }
    void startTimer(int index, Milliseconds delay)
    {
        m_loop.cancel(m_timers[index]);
        m_timers[index] = m_loop.after(delay, [this] { m_onTimer(); }).id();
    }

    void receive(int socket, OnData onData)
    {
        m_watches.push_back(
            m_loop.watch(socket, Direction::Read,
                         [socket, onData = std::move(onData)] { readInto(socket, onData); }));
    }

protected:
    EpollDriver m_driver;
    Loop m_loop{m_driver, {.workers = workers}};

private:
    std::vector<TimerId> m_timers;
    std::function<void()> m_onTimer;
    std::vector<Watch> m_watches;
};

class OursBare : public Ours {
public:
    void offload(auto onDone)
    {
        m_loop.offload([] {}, [onDone](Outcome) { onDone(); });
    }
};

/// As the window runs it: inside Qt's loop, with every callback timed and recorded.
class OursRecorded {
public:
    void post(auto callback) { m_loop.post(callback); }
    void run()
    {
        Host::run();
        if (m_recorder.snapshot()->totals.blocked == Duration{})
            throw std::logic_error("the posts were not recorded");
    }
    static void stop() { Host::stop(); }

private:
    using Host = QtHost<Dispatcher::Plain>;

    Host m_host;
    QtDriver m_driver;
    Recorder m_recorder;
    Loop m_loop{m_driver, {.observer = &m_recorder}};
};

} // namespace

std::vector<Entry> ourEntries()
{
    std::vector<Entry> entries = entriesFor<Ours, Ours, OursBare>("ours");
    entries.push_back({"post_recorded_qt", "ours", postAtOnce<OursRecorded>});
    return entries;
}

} // namespace loopscope::bench
