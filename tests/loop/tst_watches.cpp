#include "tests/support/contract_test.h"
#include "tests/support/pipe.h"

#include <QTemporaryFile>

#include <map>
#include <thread>

using namespace loopscope;

/// Somebody's own driver, with only what release 1.0 asked for. It calls everything doubtful.
class GuessingDriver : public Driver {
public:
    void wake() override {}
    void setDeadline(std::optional<TimePoint> /*deadline*/) override {}
    void setInterest(int descriptor, Interest interest) override
    {
        m_interests[descriptor] = interest;
    }
    bool wait() override
    {
        for (const auto &[descriptor, interest] : m_interests) {
            if (interest.read)
                client()->descriptorReady(descriptor, Direction::Read, true);
        }
        return true;
    }

private:
    std::map<int, Interest> m_interests;
};

class Watches : public ContractTest {
    Q_OBJECT

private slots:
    void dataWakesTheLoop()
    {
        for (const Pipe::Kind kind : {Pipe::Plain, Pipe::Socket}) {
            order.clear();
            const Pipe pipe(kind);
            const Watch watch =
                loop().watch(pipe.reader(), Direction::Read, [&] { order += pipe.read(1) + '.'; });
            settle();
            QCOMPARE(order, "");
            const std::jthread writer([&] { pipe.write("ab"); });
            runUntil([this] { return order.size() >= 4; });
            settle();
            QCOMPARE(order, "a.b.");
        }
    }

    void bothDirectionsAreIndependent()
    {
        const Pipe pipe(Pipe::Socket);
        Watch writable = loop().watch(pipe.reader(), Direction::Write, [&] {
            order += 'w';
            writable.reset();
            pipe.write("r");
        });
        const Watch readable =
            loop().watch(pipe.reader(), Direction::Read, [&] { order += pipe.read(); });
        runUntil([this] { return order.size() == 2; });
        settle();
        QCOMPARE(order, "wr");
    }

    void theEndOfAStreamIsReportedOnce()
    {
        for (const Pipe::Kind kind : {Pipe::Plain, Pipe::Socket}) {
            order.clear();
            Pipe pipe(kind);
            const Watch watch =
                loop().watch(pipe.reader(), Direction::Read, [&] { order += pipe.read(1) + '.'; });
            pipe.write("ab");
            pipe.closeWriter();
            runUntil([&] { return !watch.isActive(); });
            settle();
            QCOMPARE(order, "a.b..");
        }
    }

    void aWriterHearsOnceThatNobodyReads()
    {
        Pipe pipe;
        pipe.closeReader();
        const Watch watch = loop().watch(pipe.writer(), Direction::Write, note('w'));
        runUntil([&] { return !watch.isActive(); });
        settle();
        QCOMPARE(order, "w");
    }

    void aRegularFileIsReadyToItsEnd()
    {
        QTemporaryFile file;
        QVERIFY(file.open() && file.write("abc") == 3 && file.seek(0));
        const Watch watch = loop().watch(file.handle(), Direction::Read,
                                         [&] { order += Pipe::readFrom(file.handle(), 2) + '.'; });
        runUntil([&] { return !watch.isActive(); });
        QCOMPARE(order, "ab.c..");
    }

    void aWatchRemovedByAnotherIsNotCalled()
    {
        const std::array<Pipe, 2> pipes{Pipe(), Pipe()};
        std::array<Watch, 2> watches;
        for (const std::size_t index : {0U, 1U}) {
            pipes.at(index).write("x");
            watches.at(index) = loop().watch(pipes.at(index).reader(), Direction::Read, [&] {
                order += 'x';
                watches = {};
            });
        }
        settle();
        QCOMPARE(order, "x");
    }

    void aReusedNumberGetsNoStaleReadiness()
    {
        const Pipe ready;
        const Pipe silent;
        ready.write("x");
        Watch watch = loop().watch(ready.reader(), Direction::Read, note('o'));
        loop().pause();
        settle(); // its readiness is now noted
        watch.reset();
        QCOMPARE(::dup2(silent.reader(), ready.reader()), ready.reader());
        watch = loop().watch(ready.reader(), Direction::Read, [&] { order += 'n' + ready.read(); });
        loop().resume();
        settle();
        QCOMPARE(order, "");
        silent.write("!");
        runUntil([this] { return !order.empty(); });
        QCOMPARE(order, "n!");
    }

    void aSecondWatchReplacesTheFirst()
    {
        const Pipe pipe;
        Watch first = loop().watch(pipe.reader(), Direction::Read, note('!'));
        const Watch second =
            loop().watch(pipe.reader(), Direction::Read, [&] { order += pipe.read(); });
        QVERIFY(!first.isActive());
        first.reset();
        pipe.write("2");
        runUntil([this] { return !order.empty(); });
        QCOMPARE(order, "2");
    }

    void aWatchMayOutliveItsLoop()
    {
        const Pipe pipe;
        const Watch watch = loop().watch(pipe.reader(), Direction::Read, [] {});
        configure({});
        QVERIFY(!watch.isActive());
    }

    void aDriverOfOnesOwnNeedsNoQuestionsAnswered()
    {
        GuessingDriver driver;
        Loop own(driver);
        Pipe pipe;
        const Watch watch = own.watch(pipe.reader(), Direction::Read, [&] {
            order += pipe.read(1) + '.';
            if (order.ends_with(".."))
                own.stop();
        });
        own.after(1ms, [&] {
            pipe.write("ab");
            pipe.closeWriter();
        });
        own.run();
        QCOMPARE(order, "a.b..");
        QVERIFY(!watch.isActive());
    }

    void aClosedDescriptorThrows()
    {
        QVERIFY_THROWS_EXCEPTION(std::system_error,
                                 loop().watch(-1, Direction::Read, [] {}).reset());
    }
};

QTEST_GUILESS_MAIN(Watches)
#include "tst_watches.moc"
