#include "tests/support/contract_test.h"

#include <latch>
#include <optional>
#include <thread>

using namespace loopscope;

class Control : public ContractTest {
    Q_OBJECT

private slots:
    void stopEndsRunAndKeepsTheRest()
    {
        loop().post(note('a'));
        loop().post([this] { loop().stop(); });
        loop().post(note('b'));
        loop().run();
        QCOMPARE(order, "a");
        loop().after(1ms, [this] { loop().stop(); });
        loop().run();
        QCOMPARE(order, "ab");
    }

    void postsFromThreadsKeepTheirOrder()
    {
        constexpr int count = 5000;
        std::array<std::vector<int>, 3> seen;
        int left = 3 * count;
        std::vector<std::jthread> producers;
        producers.reserve(seen.size());
        for (std::vector<int> &own : seen) {
            producers.emplace_back([&] {
                for (int number = 0; number < count; ++number) {
                    loop().post([&, number] {
                        own.push_back(number);
                        if (--left == 0)
                            loop().stop();
                    });
                }
            });
        }
        loop().run();
        for (const std::vector<int> &own : seen) {
            QCOMPARE(own.size(), count);
            QVERIFY(std::ranges::is_sorted(own));
        }
    }

    void newWorkWaitsForTheNextRound()
    {
        loop().post([this] {
            order += 'a';
            loop().post(note('c'));
        });
        loop().after(0ms, note('b'));
        loop().turn();
        VERIFY_LACKS(order, "c");
        settle();
        QCOMPARE(order, "abc");
    }

    void aSliceEndsAndTheRoundResumes()
    {
        loop().post([this] {
            order += 'a';
            loop().post(note('c'));
            pass(2ms);
        });
        loop().post(note('b'));
        loop().turn();
        QCOMPARE(order, "a");
        settle();
        QCOMPARE(order, "abc");
    }

    void aNestedTurnDoesNothing()
    {
        loop().post([this] {
            order += '(';
            loop().turn();
            loop().run();
            settle();
            order += ')';
        });
        loop().post(note('b'));
        settle();
        QCOMPARE(order, "()b");
    }

    void anExceptionLeavesTheLoopWhole()
    {
        loop().post([] { throw std::runtime_error("nobody's job"); });
        loop().post(note('a'));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, loop().turn());
        runUntil([this] { return !order.empty(); });
        QCOMPARE(order, "a");
    }

    void aStepRunsOneCallback()
    {
        loop().pause();
        loop().step(); // with nothing to run, so it must not be saved up
        settle();
        loop().post(note('a'));
        loop().post(note('b'));
        loop().after(0ms, note('t'));
        for (const char *expected : {"", "a", "ab", "abt"}) {
            settle();
            QCOMPARE(order, expected);
            loop().step();
        }
        QVERIFY(loop().isPaused());
    }

    void aWorkersResultWaitsForAStep()
    {
        std::latch ran(1);
        loop().on("work", [&](const Event &, Job &) {
            ran.count_down();
            return "";
        });
        loop().pause();
        const JobId job = submit({"work", "", Mode::Worker});
        loop().step();
        settle();
        ran.wait();
        pass(30ms);
        settle();
        QVERIFY(results.empty());
        loop().resume();
        runUntil([this] { return !results.empty(); });
        QCOMPARE(results[0].id, job);
        QVERIFY2(results[0].waited + 30ms <= results[0].total, "paused time is no wait");
    }

    void shutdownDeliversEveryResult()
    {
        std::latch started(1);
        std::optional<Reply> pending;
        loop()
            .on("spin",
                [&](const Event &, Job &job) {
                    started.count_down();
                    while (!job.stopToken().stop_requested())
                        std::this_thread::yield();
                    return "";
                })
            .onNonBlocking("hang", [&](const Event &, Reply reply) { pending = std::move(reply); });
        submit({"spin", "", Mode::Worker});
        submit({"hang"});
        submit({.key = "echo", .delay = 1h});
        settle();
        started.wait();
        loop().pause();
        submit({"echo"});
        loop().post(note('p'));
        loop().after(0ms, note('!'));

        loop().shutdown();
        QCOMPARE(std::ranges::count(results, Outcome::Cancelled, &Result::outcome), 4);
        QCOMPARE(results.size(), 4U);
        QCOMPARE(order, "p");
        QCOMPARE(loop().dispatch({"echo"}).refusal(), Refusal::ShuttingDown);
        QCOMPARE(loop().post([] {}).refusal(), Refusal::ShuttingDown);
        QCOMPARE(loop().after(0ms, [] {}).refusal(), Refusal::ShuttingDown);
    }

    void shutdownEndsOffloadedWorkExactlyOnce()
    {
        configure({.workers = 1});
        std::latch started(1);
        std::latch release(1);
        const auto ended = [this](Outcome outcome) { order += outcomeName(outcome); };
        loop().offload(
            [&] {
                started.count_down();
                release.wait();
            },
            ended);
        loop().offload(note('!'), ended);
        started.wait();
        loop().post([&] { release.count_down(); }); // a worker may wait for an accepted post
        loop().shutdown();
        QCOMPARE(order, "succeededcancelled");
        QCOMPARE(loop().offload(note('!')).refusal(), Refusal::ShuttingDown);
    }

    void anExceptionLeavesShutdownButNotTheDestructor()
    {
        for (const char mark : {'a', 'b', 'c'}) {
            loop().post([] { throw std::runtime_error("nobody's job"); });
            loop().post(note(mark));
        }
        submit({"echo", "", Mode::Worker});
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, loop().shutdown());
        configure({});
        QCOMPARE(order, "abc");
        QCOMPARE(results.size(), 1U);
    }

    void shutdownInsideACallbackEndsRun()
    {
        submit({.key = "echo", .delay = 1h});
        loop().post([this] {
            loop().shutdown();
            order += std::to_string(results.size());
        });
        loop().run();
        QCOMPARE(order, "0");
        QCOMPARE(results.size(), 1U);
    }
};

QTEST_GUILESS_MAIN(Control)
#include "tst_control.moc"
