#include "tests/support/contract_test.h"

#include <semaphore>
#include <thread>

using namespace loopscope;

class BackPressure : public ContractTest {
    Q_OBJECT

private slots:
    void eachQueueRefusesWhenFullAndSaysWhenThereIsRoom()
    {
        configure({.limits = {.jobs = 1, .posts = 1, .timers = 1}});
        QVERIFY(loop().dispatch({"echo"}) && loop().post([] {}) && loop().after(1ms, [] {}));
        QCOMPARE(loop().dispatch({"echo"}).refusal(), Refusal::QueueFull);
        QCOMPARE(loop().post(note('!')).refusal(), Refusal::QueueFull);
        QCOMPARE(loop().after(0ms, note('!')).refusal(), Refusal::QueueFull);

        loop().whenRoom(Queue::Jobs, [this] { order += loop().dispatch({"echo"}) ? 'j' : '?'; });
        loop().whenRoom(Queue::Posts, [this] { loop().post(note('p')); });
        loop().whenRoom(Queue::Timers, [this] { loop().after(0ms, note('t')); });
        runUntil([this] { return order.size() == 3; });
        std::ranges::sort(order);
        QCOMPARE(order, "jpt");
    }

    void nobodyIsCalledWhileThereIsNoRoom()
    {
        configure({.limits = {.jobs = 1}});
        const JobId job = submit({.key = "echo", .delay = 1h});
        loop().whenRoom(Queue::Jobs, note('r'));
        settle();
        QCOMPARE(order, "");
        QVERIFY(loop().cancel(job));
        runUntil([this] { return !order.empty(); });
        QCOMPARE(results.size(), 1U);
    }

    void resultsAreNeverRefused()
    {
        configure({.limits = {.jobs = 100, .posts = 0, .timers = 0}});
        for (int count = 0; count < 100; ++count)
            submit({"echo", "", Mode::Worker, count % 2 * 1ms});
        runUntil([this] { return results.size() == 100; });
        QCOMPARE(std::ranges::count(results, Outcome::Succeeded, &Result::outcome), 100);
    }

    void aProducerThreadThatWaitsLosesNothing()
    {
        configure({.limits = {.posts = 4}});
        std::vector<int> seen;
        std::binary_semaphore room(0);
        const std::jthread producer([&] {
            for (int number = 0; number < 500; ++number) {
                while (!loop().post([&, number] { seen.push_back(number); })) {
                    loop().whenRoom(Queue::Posts, [&] { room.release(); });
                    room.acquire();
                }
            }
        });
        runUntil([&] { return seen.size() == 500; });
        QVERIFY(std::ranges::is_sorted(seen));
    }
};

QTEST_GUILESS_MAIN(BackPressure)
#include "tst_limits.moc"
