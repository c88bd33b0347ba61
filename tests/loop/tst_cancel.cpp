#include "tests/support/contract_test.h"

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

    void aRaceHasOneWinner()
    {
        constexpr std::size_t count = 3000;
        std::vector<std::atomic<bool>> published(count);
        std::vector<char> cancelled(count);
        std::atomic<std::size_t> started = 0;
        loop().on("publish", [&](const Event &, Job &job) {
            ++started;
            std::this_thread::yield();
            published[static_cast<std::size_t>(job.id())] = job.commit();
            return "";
        });
        for (std::size_t index = 0; index < count; ++index)
            submit({"publish", "", Mode::Worker});

        std::atomic<bool> over = false;
        std::jthread canceller([&] {
            while (!over) {
                const std::size_t next = std::min<std::size_t>(started, count - 1);
                if (loop().cancel(JobId{next}))
                    cancelled[next] = 1;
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
