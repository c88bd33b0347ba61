#include "loop/vocabulary/rate_meter.h"
#include "loop/vocabulary/wording.h"
#include "tests/support/recorded_loop.h"
#include "widgets/models/queue_scene.h"
#include "widgets/models/timeline_scene.h"

using namespace loopscope;

class Scenes : public QObject {
    Q_OBJECT

    using Kind = TimelineScene::Kind;

    static TimelineScene tenSecondsOn1000Pixels(const Trace &trace)
    {
        return TimelineScene::build(trace, {trace.totals().start, trace.totals().start + 10s},
                                    1000);
    }

private slots:
    void waitingIsDrawnApartFromRunning()
    {
        RecordedLoop run;
        const JobId culprit = run.block(2s);
        const JobId victim = run.block(1us);
        run.finish();
        const Trace trace = run.trace();
        const TimelineScene scene = tenSecondsOn1000Pixels(trace);
        QCOMPARE(scene.lanes.size(), 8U);

        const TimelineScene::Bar *running = scene.barAt(0, 100, 0.5);
        const TimelineScene::Bar *waiting = scene.barAt(1, 100, 0.5);
        QVERIFY(running && waiting);
        QCOMPARE(running->kind, Kind::Frozen);
        QCOMPARE(running->job, culprit);
        QCOMPARE(running->right, 200.0);
        QCOMPARE(waiting->job, victim);
        QCOMPARE(TimelineScene::describe(trace, *waiting), "block-1 waited for 2.0 s");
        QVERIFY(!scene.barAt(0, 500, 0.5));
    }

    void ticksMergeAndShowHowBusyTheThreadWas()
    {
        for (const Duration work : {Duration(10us), Duration(1000us)}) {
            RecordedLoop run;
            for (int count = 0; count < 5000; ++count) {
                run.block(work);
                run.finish();
                run.driver.advance(1ms - work);
            }
            const TimelineScene scene = tenSecondsOn1000Pixels(run.trace());
            const auto &bars = scene.lanes[0].bars;
            QVERIFY(bars.size() <= 501);
            QVERIFY(std::abs(bars[bars.size() / 2].fill - toMilliseconds(work)) < 0.2);
        }
    }

    void theViewportZoomsPansAndFollows()
    {
        RecordedLoop run;
        run.block(1ms);
        run.block(60s);
        run.finish();
        const Trace trace = run.trace();
        Viewport view;
        const TimeRange latest = view.range(trace);
        QVERIFY(latest.start < trace.end() && trace.end() < latest.end);

        view.zoom(trace, 0.5, 0);
        QCOMPARE(view.range(trace).start, latest.start);
        QCOMPARE(view.range(trace).length(), Duration(5s));
        QVERIFY(!view.isFollowing());
        view.reveal(trace, trace.jobs().front());
        QCOMPARE(view.range(trace).start, trace.totals().start);
        view.pan(trace, 100);
        QVERIFY(view.isFollowing());
        view.fit(trace);
        QVERIFY(view.range(trace).length() > 60s);
    }

    void theQueuesHoldTheRealJobs()
    {
        RecordedLoop run;
        run.loop.dispatch({.key = "block", .delay = 1h});
        run.loop.cancel(run.block({}));
        run.block({});
        const QueueScene scene = QueueScene::build(run.trace());
        QCOMPARE(scene.boxes[QueueScene::Timers].count, 1);
        QCOMPARE(scene.boxes[QueueScene::Completions].jobs, QStringList{"block-1"});
        QCOMPARE(scene.boxes[QueueScene::Events].jobs, QStringList{"block-2"});
        QCOMPARE(scene.boxes[QueueScene::Workers].fill, "0 of 4");
    }

    void figuresReadWell()
    {
        for (const auto &[time, text] : {std::pair<Duration, const char *>{0ns, "0 ms"},
                                         {900ns, "<0.01 ms"},
                                         {40us, "0.04 ms"},
                                         {996us, "1.0 ms"},
                                         {9960us, "10 ms"},
                                         {999'600us, "1.0 s"}})
            QCOMPARE(Wording::duration(time), text);
        QCOMPARE(Wording::progress({4'200'000'000, 10'000'000'000}, 1e9),
                 "42 % · 4.2 GB · 1.0 GB/s · 6 s left");
        QCOMPARE(Wording::progress({5000, 0}, 0.0), "5.0 kB · nothing is arriving");
    }

    void theRateForgetsOldSpeed()
    {
        RateMeter meter;
        QVERIFY(!meter.sample(TimePoint(0s), 0));
        QCOMPARE(meter.sample(TimePoint(1s), 1000), 1000.0);
        meter.sample(TimePoint(2s), 1000);
        QCOMPARE(meter.sample(TimePoint(3s), 1000), 0.0);
    }
};

QTEST_GUILESS_MAIN(Scenes)
#include "tst_scenes.moc"
