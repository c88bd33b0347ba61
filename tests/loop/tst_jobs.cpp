#include "tests/support/contract_test.h"

#include <latch>
#include <thread>

using namespace loopscope;

class Jobs : public ContractTest {
    Q_OBJECT

private slots:
    void handlersChainAndRunInOrder()
    {
        loop()
            .on("a", [](const Event &event, Job &) { return "a" + event.data; })
            .on("b", [](const Event &, Job &) { return "b"; });
        for (const Event &event : {Event{"a", "1"}, Event{"b"}, Event{"a", "2"}})
            loop().dispatch(event, [this](const Result &result) { order += result.output.text; });
        QCOMPARE(order, "");
        settle();
        QCOMPARE(order, "a1ba2");
    }

    void jobsAreNumberedAndNamed()
    {
        QCOMPARE(jobName("hello", submit({"echo"})), "hello-0");
        QCOMPARE(jobName("read-file", submit({"echo"})), "read-file-1");
    }

    void anUnknownKeyIsRefused()
    {
        const auto job = loop().dispatch({"nobody"}, [this](const Result &) { order += '!'; });
        QVERIFY(!job);
        QCOMPARE(job.refusal(), Refusal::NoHandler);
        settle();
        QCOMPARE(order, "");
    }

    void eachModeUsesItsThread()
    {
        std::thread::id handler;
        std::thread::id callback;
        loop().on("where", [&](const Event &, Job &) {
            handler = std::this_thread::get_id();
            return "";
        });
        for (const Mode mode : {Mode::Sync, Mode::Worker}) {
            callback = {};
            loop().dispatch({"where", "", mode},
                            [&](const Result &) { callback = std::this_thread::get_id(); });
            runUntil([&] { return callback != std::thread::id(); });
            QCOMPARE(callback, std::this_thread::get_id());
            QCOMPARE(handler == callback, mode == Mode::Sync);
        }
    }

    void aKeyUsesTheKindOfHandlerItHas()
    {
        loop().onNonBlocking("poll", [](const Event &, Reply reply) { reply.succeed(); });
        QCOMPARE(resultOf({"echo", "", Mode::NonBlocking}).mode, Mode::Worker);
        QCOMPARE(resultOf({"poll", "", Mode::Sync}).mode, Mode::NonBlocking);
    }

    void aQueuedJobKeepsItsHandler()
    {
        submit({"echo", "old"});
        loop().on("echo", [](const Event &, Job &) { return "new"; });
        QCOMPARE(resultOf({"echo"}).output.text, "new");
        QCOMPARE(results.front().output.text, "old");
    }

    void throwingFailsOnlyThatJob()
    {
        loop()
            .on("throw", [](const Event &, Job &) -> Output { throw std::runtime_error("broken"); })
            .onNonBlocking("throw",
                           [](const Event &, Reply) { throw std::runtime_error("broken"); })
            .on("odd", [](const Event &, Job &) -> Output { throw 7; });
        for (const Mode mode : {Mode::Sync, Mode::Worker, Mode::NonBlocking}) {
            const Result result = resultOf({"throw", "", mode});
            QCOMPARE(result.outcome, Outcome::Failed);
            QCOMPARE(result.error, "broken");
            QCOMPARE(resultOf({"odd", "", mode}).outcome, Outcome::Failed);
            QCOMPARE(resultOf({"echo", "fine", mode}).output.text, "fine");
        }
    }

    void aReplyMayComeLaterAndOnlyTheFirstCounts()
    {
        loop().onNonBlocking("later", [this](const Event &, Reply reply) {
            loop().after(2ms, [reply = std::move(reply)]() mutable {
                reply.succeed("first");
                reply.fail("second");
            });
        });
        QCOMPARE(resultOf({"later"}).output.text, "first");
        settle();
        QCOMPARE(results.size(), 1U);
    }

    void droppingTheReplyFailsTheJob()
    {
        loop().onNonBlocking("drop", [](const Event &, Reply) {});
        VERIFY_HAS(resultOf({"drop"}).error, "dropped its reply");
    }

    void aJobOwnsTheTimersThatItSets()
    {
        loop().onNonBlocking("late-throw", [this](const Event &, Reply reply) {
            loop().after(1ms, [this, reply = std::move(reply)] {
                pass(20ms);
                throw std::runtime_error("from a timer");
            });
        });
        const Result result = resultOf({"late-throw"});
        QCOMPARE(result.error, "from a timer");
        QVERIFY(result.blocked >= 20ms);
    }

    void aReplyCanFinishOnAWorker()
    {
        loop().onNonBlocking("split", [](const Event &, Reply reply) {
            reply.finishOnWorker([home = std::this_thread::get_id()](Job &) {
                return home == std::this_thread::get_id() ? "here" : "elsewhere";
            });
        });
        QCOMPARE(resultOf({"split"}).output.text, "elsewhere");
    }

    void progressCoalescesAndEndsBeforeTheResult()
    {
        std::latch reported(1);
        loop().on("count", [&](const Event &, Job &job) {
            for (std::uint64_t done = 1; done <= 1000; ++done)
                job.report({done, 1000});
            reported.count_down();
            return "";
        });
        std::vector<std::uint64_t> seen;
        submit({"count", "", Mode::Worker}, [&](JobId, Progress progress) {
            seen.push_back(results.empty() ? progress.done : 0);
        });
        loop().post([&] { reported.wait(); });
        runUntil([this] { return !results.empty(); });
        settle();
        QCOMPARE(seen, std::vector<std::uint64_t>{1000});
    }

    void blockedAndWaitedAreKeptApart()
    {
        loop().on("slow", [this](const Event &, Job &) {
            pass(30ms);
            return "";
        });
        submit({"slow"});
        const Result victim = resultOf({"echo"});
        const Result &culprit = results.front();
        QVERIFY(culprit.blocked >= 30ms);
        QVERIFY(victim.waited >= 30ms);
        QVERIFY(culprit.waited + 30ms <= culprit.total);
        QVERIFY(victim.blocked + 30ms <= victim.total);
    }

    void waitingCountsFromWhenTheUserAsked()
    {
        QVERIFY(resultOf({.key = "echo", .askedAt = now() - 5s}).waited >= 5s);
    }

    void aDelayIsNoWait()
    {
        const Result result = resultOf({.key = "echo", .delay = 20ms});
        QVERIFY(result.waited + 20ms <= result.total);
    }

    void lengthyJobsLeaveAWorkerFree()
    {
        std::latch release(1);
        loop().on("hold", [&](const Event &, Job &) {
            release.wait();
            return "";
        });
        for (int count = 0; count < 8; ++count)
            submit({.key = "hold", .mode = Mode::Worker, .lengthy = true});
        resultOf({"echo", "", Mode::Worker});
        const std::size_t before = results.size();
        release.count_down();
        runUntil([this] { return results.size() == 9; });
        QCOMPARE(before, 1U);
    }

    void soDoTheirEndingsOnAWorker()
    {
        std::latch release(1);
        loop().onNonBlocking("hold", [&](const Event &, Reply reply) {
            reply.finishOnWorker([&](Job &) {
                release.wait();
                return "";
            });
        });
        for (int count = 0; count < 8; ++count)
            submit({.key = "hold", .lengthy = true});
        resultOf({"echo", "", Mode::Worker});
        const std::size_t before = results.size();
        release.count_down();
        runUntil([this] { return results.size() == 9; });
        QCOMPARE(before, 1U);
    }

    void offloadedWorkRunsOnAWorkerAndEndsOnTheLoop()
    {
        configure({.limits = {.jobs = 1}});
        const auto held = std::make_shared<int>();
        std::thread::id worked;
        std::thread::id ended;
        QVERIFY(loop().offload([&, held] { worked = std::this_thread::get_id(); },
                               [&, held](Outcome outcome) {
                                   ended = std::this_thread::get_id();
                                   order = outcomeName(outcome);
                               }));
        QCOMPARE(loop().offload(note('!')).refusal(), Refusal::QueueFull);
        runUntil([this] { return !order.empty(); });
        QCOMPARE(order, "succeeded");
        QCOMPARE(ended, std::this_thread::get_id());
        QVERIFY(worked != ended && worked != std::thread::id());
        QCOMPARE(held.use_count(), 1);
        QVERIFY(loop().offload([] {}));
    }

    void anExceptionFromOffloadedWorkLeavesRun()
    {
        loop().offload([] { throw std::runtime_error("broken"); },
                       [this](Outcome outcome) { order = outcomeName(outcome); });
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, loop().run());
        QCOMPARE(order, "failed");
    }

    void aHundredThousandWorkerJobsGiveAsManyResults()
    {
        constexpr std::size_t count = 100'000;
        std::latch allQueued(1);
        loop().on("together", [&](const Event &, Job &) {
            allQueued.wait();
            return "";
        });
        std::vector<int> answers(count);
        std::size_t total = 0;
        for (std::size_t index = 0; index < count; ++index) {
            loop().dispatch({"together", "", Mode::Worker}, [&](const Result &result) {
                ++answers.at(static_cast<std::size_t>(result.id));
                ++total;
            });
        }
        loop().post([&] { allQueued.count_down(); });
        runUntil([&] { return total == count; });
        loop().shutdown();
        QCOMPARE(total, count);
        QCOMPARE(std::ranges::count(answers, 1), count);
    }

    void nothingIsKeptAfterAJob()
    {
        const auto held = std::make_shared<int>();
        for (const Mode mode : {Mode::Sync, Mode::Worker})
            loop().dispatch(
                {.key = "echo", .mode = mode, .details = held}, [held](const Result &) {},
                [held](JobId, Progress) {});
        runUntil([&] { return held.use_count() == 1; });
        QVERIFY(!loop().cancel(JobId{0}));
        QVERIFY(!loop().cancel(JobId{1}));
    }
};

QTEST_GUILESS_MAIN(Jobs)
#include "tst_jobs.moc"
