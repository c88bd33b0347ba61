#include <loopscope/callback.h>

#include <QTest>

using namespace loopscope;

class Callbacks : public QObject {
    Q_OBJECT

    template <std::size_t Padding> static void checkOwnership()
    {
        const auto calls = std::make_shared<int>();
        Callback first([calls, onlyMoves = std::unique_ptr<int>(),
                        padding = std::array<char, Padding>()] { *calls += 1 + padding[0]; });
        Callback second(std::move(first));
        Callback third;
        QVERIFY(!third);
        third = std::move(second);
        third();
        QCOMPARE(*calls, 1);
        QCOMPARE(calls.use_count(), 2);
        third = {};
        QCOMPARE(calls.use_count(), 1);
    }

private slots:
    void aSmallCaptureIsMovedAndDestroyedOnce() { checkOwnership<1>(); }
    void aLargeCaptureIsToo() { checkOwnership<500>(); }

    void aConstOneNeedsNoInitialiser()
    {
        const Callback none;
        QVERIFY(!none);
    }
};

QTEST_APPLESS_MAIN(Callbacks)
#include "tst_callback.moc"
