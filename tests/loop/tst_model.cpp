// Random programs run on the real loop and on a model that is too simple to be wrong.

#include <loopscope/loop.h>
#include <loopscope/manual_driver.h>

#include <QTest>

#include <rapidcheck.h>

#include <map>

using namespace loopscope;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t limit = 6;

enum Verb : std::uint8_t { Post, Dispatch, After, Every, Cancel, Advance, Turn, VerbCount };
using Step = std::pair<int, int>; // a verb and its argument
using Log = std::vector<std::string>;

class Real {
public:
    explicit Real(Policy policy)
        : m_loop(m_driver, {.workers = 1, .limits = {limit, limit, limit}, .policy = policy})
    {
        m_loop.on("job", [](const Event &, Job &) { return ""; });
    }

    bool post(const std::function<void()> &run) { return bool(m_loop.post(run)); }
    bool dispatch(const std::function<void()> &run)
    {
        return bool(m_loop.dispatch({"job"}, [run](const Result &result) {
            if (result.outcome == Outcome::Succeeded)
                run();
        }));
    }
    bool timer(Duration delay, bool repeats, const std::function<void()> &run)
    {
        const auto timer = repeats ? m_loop.every(delay, run) : m_loop.after(delay, run);
        m_timers.push_back(timer ? timer.id() : TimerId{});
        return bool(timer);
    }
    bool cancel(std::size_t timer)
    {
        return timer < m_timers.size() && m_loop.cancel(m_timers[timer]);
    }
    void advance(Duration time) { m_driver.advance(time); }
    void turn() { m_loop.turn(); }

private:
    std::vector<TimerId> m_timers;
    ManualDriver m_driver;
    Loop m_loop;
};

class Model {
public:
    explicit Model(Policy policy) : m_policy(policy) {}

    bool post(const std::function<void()> &run) { return admit(m_posts, run); }
    bool dispatch(const std::function<void()> &run)
    {
        return admit(m_jobs, [this, run] {
            --m_jobs;
            run();
        });
    }
    bool timer(Duration delay, bool repeats, const std::function<void()> &run)
    {
        const std::size_t number = m_timersMade++;
        return m_timers.size() < limit &&
               m_timers.emplace(number, Timer{m_now + delay, repeats ? delay : Duration(), run})
                   .second;
    }
    bool cancel(std::size_t timer) { return m_timers.erase(timer) > 0; }
    void advance(Duration time) { m_now += time; }

    void turn()
    {
        std::vector<std::pair<Duration, std::size_t>> due;
        for (const auto &[number, timer] : m_timers) {
            if (timer.deadline <= m_now)
                due.emplace_back(timer.deadline, number);
        }
        std::ranges::sort(due);
        m_posts = 0;
        for (const auto &run : std::exchange(m_queue, {}))
            run();
        for (const auto &[deadline, number] : due) {
            if (m_policy == Policy::Strict && !m_queue.empty())
                return;
            if (m_timers.contains(number))
                fire(number);
        }
    }

private:
    struct Timer {
        Duration deadline;
        Duration interval;
        std::function<void()> run;
    };

    bool admit(std::size_t &count, const std::function<void()> &run)
    {
        if (count == limit)
            return false;
        ++count;
        m_queue.push_back(run);
        return true;
    }

    void fire(std::size_t number)
    {
        Timer &timer = m_timers.at(number);
        const auto run = timer.run;
        while (timer.interval > Duration() && timer.deadline <= m_now)
            timer.deadline += timer.interval;
        if (timer.interval == Duration())
            m_timers.erase(number);
        run();
    }

    Policy m_policy;
    Duration m_now{};
    std::vector<std::function<void()>> m_queue;
    std::map<std::size_t, Timer> m_timers;
    std::size_t m_timersMade = 0;
    std::size_t m_posts = 0;
    std::size_t m_jobs = 0;
};

/// Plays `outer` from outside the loop. Each callback that runs plays the next step of `inner`.
template <class Subject> class Player {
public:
    Player(Policy policy, std::vector<Step> inner) : m_inner(std::move(inner)), m_subject(policy) {}

    Log play(const std::vector<Step> &outer)
    {
        for (const auto &[verb, argument] : outer) {
            if (verb == Advance)
                m_subject.advance(argument * 1ms);
            else if (verb >= Turn)
                m_subject.turn();
            else
                m_log.emplace_back(act(verb, argument) ? "yes" : "no");
        }
        m_inner.clear();
        return m_log;
    }

private:
    bool act(int verb, int argument)
    {
        const auto run = [this, name = std::to_string(m_made++)] {
            m_log.push_back(name);
            if (m_inner.empty())
                return;
            const Step step = m_inner.back();
            m_inner.pop_back();
            m_log.emplace_back(act(step.first, step.second) ? "yes" : "no");
        };
        switch (verb) {
        case Post:
            return m_subject.post(run);
        case Dispatch:
            return m_subject.dispatch(run);
        case After:
            return m_subject.timer(argument % 4 * 1ms, false, run);
        case Every:
            return m_subject.timer((1 + argument % 3) * 1ms, true, run);
        default:
            return m_subject.cancel(static_cast<std::size_t>(argument));
        }
    }

    std::vector<Step> m_inner;
    Log m_log;
    int m_made = 0;
    Subject m_subject;
};

std::vector<Step> steps(int verbs)
{
    const auto any = [](int end) {
        return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end));
    };
    return *rc::gen::container<std::vector<Step>>(rc::gen::pair(any(verbs), any(12)));
}

} // namespace

class Properties : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet("RC_PARAMS"))
            qputenv("RC_PARAMS", "seed=1 max_success=1000");
    }

    void theSchedulerMatchesTheModel()
    {
        for (const Policy policy : {Policy::Fair, Policy::Strict}) {
            QVERIFY(rc::check([policy] {
                const std::vector<Step> outer = steps(VerbCount + 2); // turns are the most common
                const std::vector<Step> inner = steps(Advance);
                RC_ASSERT(Player<Real>(policy, inner).play(outer) ==
                          Player<Model>(policy, inner).play(outer));
            }));
        }
    }
};

QTEST_APPLESS_MAIN(Properties)
#include "tst_model.moc"
