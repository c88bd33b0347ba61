#include "tests/support/contract_test.h"
#include "tests/support/pipe.h"

#include <atomic>
#include <latch>
#include <optional>
#include <thread>

using namespace loopscope;

class Cancel : public ContractTest {
    Q_OBJECT

private slots:
    void aWaitingJobNeverRuns()
    {
        loop().on("mark", [this](const Event &, Job &) { return order += '!'; });
        for (const Duration delay : {Duration(), Duration(1h)}) {
            for (const Mode mode : {Mode::Sync, Mode::Worker}) {
                results.clear();
                const JobId job = submit({"mark", "", mode, delay});
                QVERIFY(loop().cancel(job));
                QVERIFY(!loop().cancel(job));
                QVERIFY(results.empty());
                settle();
                QCOMPARE(results.size(), 1U);
                QCOMPARE(results[0].outcome, Outcome::Cancelled);
            }
        }
        QCOMPARE(order, "");
    }

    void aRunningJobIsWokenAndItsOutputDropped()
    {
        std::latch started(1);
        bool committed = true;
        loop().on("wait", [&](const Event &, Job &job) {
            std::latch woken(1);
            const std::stop_callback wake(job.stopToken(), [&] { woken.count_down(); });
            started.count_down();
            woken.wait();
            committed = job.commit();
            return "too late";
        });
        const JobId job = submit({"wait", "", Mode::Worker});
        settle();
        started.wait();
        QVERIFY(loop().cancel(job));
        runUntil([this] { return !results.empty(); });
        QVERIFY(!committed);
        QCOMPARE(results[0].outcome, Outcome::Cancelled);
        QCOMPARE(results[0].output.text, "");
    }

    void aCommittedJobCannotBeCancelled()
    {
        loop().on("commit", [this](const Event &, Job &job) {
            return job.commit() && !loop().cancel(job.id()) ? "kept" : "lost";
        });
        for (const Mode mode : {Mode::Sync, Mode::Worker})
            QCOMPARE(resultOf({"commit", "", mode}).output.text, "kept");
    }

    void aNonBlockingJobReleasesBeforeItsResult()
    {
        std::optional<Reply> pending;
        loop().onNonBlocking("hang", [&](const Event &, Reply reply) {
            reply.onCancel(note('r'));
            pending = std::move(reply);
        });
        const JobId job =
            loop()
                .dispatch({"hang"},
                          [this](const Result &result) { order += outcomeName(result.outcome); })
                .id();
        settle();
        QVERIFY(loop().cancel(job));
        settle();
        if (!pending)
            QFAIL("the handler never ran");
        pending->succeed("ignored");
        settle();
        QCOMPARE(order, "rcancelled");
    }

    void whatAJobLeftPendingEndsWithIt()
    {
        for (const Outcome outcome : {Outcome::Cancelled, Outcome::Failed, Outcome::Succeeded}) {
            configure({.limits = {.timers = 2}});
            order.clear();
            results.clear();
            const Pipe pipe;
            Watch watch;
            std::optional<Reply> pending;
            const auto leaveWork = [&] {
                loop().every(1h, note('!'));
                loop().after(0ms, note('t'));
                loop().post(note('p'));
                watch = loop().watch(pipe.reader(), Direction::Read, [&] { order += pipe.read(); });
            };
            loop().onNonBlocking("leave", [&](const Event &, Reply reply) {
                if (outcome == Outcome::Cancelled)
                    loop().cancel(reply.job().id());
                leaveWork();
                if (outcome == Outcome::Failed)
                    reply.fail("no");
                else if (outcome == Outcome::Succeeded)
                    reply.succeed();
                pending = std::move(reply);
            });
            QCOMPARE(resultOf({"leave"}).outcome, outcome);
            settle();
            pipe.write("w");
            settle();
            QCOMPARE(order, outcome == Outcome::Succeeded ? "ptw" : "");
            QCOMPARE(watch.isActive(), outcome == Outcome::Succeeded);
            QVERIFY2(loop().after(1h, [] {}) && loop().after(1h, [] {}), "both slots are free");
        }
    }

    void cancelledJobsGiveTheirTimersBack()
    {
        configure({.limits = {.timers = 1000}});
        int started = 0;
        loop().onNonBlocking("poll", [&](const Event &, Reply reply) {
            ++started;
            loop().every(1h, [reply = std::move(reply)] {});
        });
        for (int count = 0; count < 999; ++count)
            submit({"poll"});
        runUntil([&] { return started == 999; });
        for (unsigned job = 0; job < 999; ++job)
            QVERIFY(loop().cancel(JobId{job}));
        runUntil([this] { return results.size() == 999; });
        int free = 0;
        while (loop().after(1h, [] {}))
            ++free;
        QCOMPARE(free, 1000);
    }

    void aShutdownWaitsForAThreadThatWonACancel()
    {
        std::optional<Reply> pending;
        std::stop_token token;
        loop().onNonBlocking("hang", [&](const Event &, Reply reply) {
            token = reply.job().stopToken();
            pending = std::move(reply);
        });
        const JobId job = submit({"hang"});
        settle();
        // This runs inside the cancel, after it has won, so it stands in for being preempted there.
        std::latch won(1);
        const std::stop_callback dawdle(token, [&] {
            won.count_down();
            std::this_thread::sleep_for(50ms);
        });
        const std::jthread canceller([&] { loop().cancel(job); });
        won.wait();
        loop().shutdown();
        QCOMPARE(results.size(), 1U);
        QCOMPARE(results[0].outcome, Outcome::Cancelled);
    }

    void aRaceHasOneWinner()
    {
        // A busy machine can give one side a whole heat, so there are heats until both have won.
        std::size_t cancels = 0;
        std::size_t commits = 0;
        for (int heat = 0; heat < 100 && (heat < 3 || cancels == 0 || commits == 0); ++heat) {
            race();
            cancels += std::ranges::count(results, Outcome::Cancelled, &Result::outcome);
            commits += std::ranges::count(results, Outcome::Succeeded, &Result::outcome);
        }
        QVERIFY(cancels > 0);
        QVERIFY(commits > 0);
    }

private:
    void race()
    {
        constexpr std::size_t count = 1000;
        configure({});
        results.clear();
        std::vector<std::atomic<bool>> published(count);
        std::vector<char> cancelled(count);
        std::atomic<std::size_t> started = 0;
        loop().on("publish", [&](const Event &, Job &job) {
            const auto index = static_cast<std::size_t>(job.id());
            started = index;
            std::this_thread::yield();
            published[index] = job.commit();
            return "";
        });
        for (std::size_t index = 0; index < count; ++index)
            submit({"publish", "", Mode::Worker});

        // It aims by turns at a job that is about to commit, and at one that is about to start.
        std::atomic<bool> over = false;
        std::jthread canceller([&] {
            for (std::size_t shot = 0; !over; ++shot) {
                const std::size_t target = std::min(started + shot % 2, count - 1);
                if (loop().cancel(JobId{target}))
                    cancelled[target] = 1;
                std::this_thread::yield();
            }
        });
        runUntil([this] { return results.size() == count; });
        over = true;
        canceller.join();
        settle();

        QCOMPARE(results.size(), count);
        for (const Result &result : results) {
            const auto index = static_cast<std::size_t>(result.id);
            QCOMPARE(result.outcome, cancelled[index] ? Outcome::Cancelled : Outcome::Succeeded);
            QCOMPARE(published[index].load(), !cancelled[index]);
        }
    }
};

QTEST_GUILESS_MAIN(Cancel)
#include "tst_cancel.moc"
