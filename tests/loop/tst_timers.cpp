#include "tests/support/contract_test.h"

#include <loopscope/manual_driver.h>

#include <random>
#include <set>

using namespace loopscope;

class Timers : public ContractTest {
    Q_OBJECT

private slots:
    void areNeverEarly()
    {
        int fired = 0;
        int early = 0;
        for (int step = 0; step < 50; ++step) {
            const Duration delay = step * 317us;
            loop().after(delay, [&, due = now() + delay] {
                ++fired;
                early += now() < due ? 1 : 0;
            });
        }
        runUntil([&] { return fired == 50; });
        QCOMPARE(early, 0);
    }

    void equalDelaysFireInOrderOfCreation()
    {
        for (const char mark : std::string("abcdefgh"))
            loop().after(3ms, note(mark));
        runUntil([this] { return order.size() == 8; });
        QCOMPARE(order, "abcdefgh");
    }

    // The model test holds six timers at most, which makes too shallow a heap.
    void thousandsKeepTheirOrderThroughCancels()
    {
        ManualDriver driver;
        Loop manual(driver);
        std::mt19937 random(1);
        std::vector<TimerId> ids;
        std::vector<Duration> delays;
        std::set<std::pair<Duration, std::size_t>> expected;
        std::vector<std::pair<Duration, std::size_t>> fired;
        for (std::size_t index = 0; index < 5000; ++index) {
            const Duration delay = delays.emplace_back(random() % 300 * 1ms);
            ids.push_back(
                manual.after(delay, [&fired, delay, index] { fired.emplace_back(delay, index); })
                    .id());
            expected.emplace(delay, index);
            const std::size_t victim = random() % ids.size();
            QCOMPARE(manual.cancel(ids[victim]), expected.erase({delays[victim], victim}) == 1);
        }
        manual.after(1s, [&] { manual.stop(); });
        manual.run();
        QVERIFY(fired.size() > 1000 && std::ranges::equal(fired, expected));
    }

    void untimedWorkGoesFirst()
    {
        loop().after(0ms, note('t'));
        pass(1ms);
        loop().post(note('p'));
        settle();
        QCOMPARE(order, "pt");
    }

    void aRepeatingTimerRunsUntilItCancelsItself()
    {
        TimerId timer;
        const TimePoint start = now();
        timer = loop()
                    .every(2ms,
                           [&] {
                               order += 'x';
                               if (order.size() == 3)
                                   QVERIFY(loop().cancel(timer));
                           })
                    .id();
        runUntil([this] { return order.size() == 3; });
        QVERIFY(now() - start >= 6ms);
        pass(5ms);
        settle();
        QCOMPARE(order, "xxx");
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, loop().every(0ms, [] {}));
    }

    void aTimerDueInThisRoundCanStillBeCancelled()
    {
        TimerId second;
        loop().after(1ms, [&] { order += loop().cancel(second) ? 'c' : '?'; });
        second = loop().after(1ms, note('!')).id();
        pass(3ms);
        settle();
        QCOMPARE(order, "c");
    }

    void aStaleIdCancelsNothing()
    {
        const TimerId old = loop().after(1h, note('!')).id();
        QVERIFY(loop().cancel(old));
        loop().after(0ms, note('n'));
        QVERIFY(!loop().cancel(old));
        QVERIFY(!loop().cancel(TimerId{}));
        runUntil([this] { return !order.empty(); });
        QCOMPARE(order, "n");
    }

    void extremeDelaysDoNotWrapAround()
    {
        loop().after(Duration::max(), note('!'));
        loop().after(Duration::min(), note('a'));
        settle();
        QCOMPARE(order, "a");
    }

    void onlyTheStrictPolicyStarvesThem()
    {
        for (const Policy policy : {Policy::Fair, Policy::Strict}) {
            configure({.policy = policy});
            order.clear();
            std::function<void()> stream = [&] {
                order += 'e';
                if (order.size() < 6)
                    loop().post(stream);
            };
            loop().after(0ms, note('t'));
            loop().post(stream);
            settle();
            QCOMPARE(order, policy == Policy::Fair ? "eteeee" : "eeeeeet");
        }
    }

    void aChainOfTimersStarvesNothing()
    {
        std::function<void()> chain = [&] {
            order += 't';
            if (order.size() < 5) {
                loop().after(0ms, chain);
                loop().post(note('p'));
            }
        };
        loop().after(0ms, chain);
        runUntil([this] { return order.size() == 5; });
        QCOMPARE(order, "tptpt");
    }
};

QTEST_GUILESS_MAIN(Timers)
#include "tst_timers.moc"
