#include "loop/trace/blame.h"
#include "loop/trace/shared_trace.h"
#include "tests/support/recorded_loop.h"

using namespace loopscope;

class Tracing : public QObject {
    Q_OBJECT

private slots:
    void aJobsFiguresAreExact()
    {
        RecordedLoop run;
        run.block(70ms);
        run.block(5ms);
        run.finish();
        const Trace trace = run.trace();
        QCOMPARE(trace.jobs()[0].blocked, Duration(70ms));
        QCOMPARE(trace.jobs()[1].waited, Duration(70ms));
        QCOMPARE(trace.totals().blocked, Duration(75ms));
        QCOMPARE(trace.totals().worstBlocked, Duration(70ms));
        QCOMPARE(trace.totals().lastBlocked, Duration(5ms));
        QCOMPARE(std::ranges::count(trace.spans(), Source::Event, &Span::source), 2);
        QVERIFY(trace.activeJobs().empty());
    }

    void aRefusalIsLogged()
    {
        RecordedLoop run;
        run.loop.dispatch({"nobody"});
        QCOMPARE(run.trace().jobs().at(0).note, "No handler found for nobody");
        QCOMPARE(run.trace().totals().refused, 1U);
    }

    void pausedTimeIsLabelledAndLeftOut()
    {
        RecordedLoop run;
        run.block(10ms);
        run.loop.pause();
        run.driver.advance(3s);
        QVERIFY(run.trace().isPaused());
        run.loop.resume();
        run.finish();
        const Trace trace = run.trace();
        QCOMPARE(trace.jobs()[0].waited, Duration());
        QCOMPARE(trace.pauses().size(), 1U);
        QCOMPARE(trace.totals().paused, Duration(3s));
        QCOMPARE(trace.busyShare(), 1.0);
    }

    void aFullBufferCountsWhatItDropsAndKeepsTotalsExact()
    {
        ManualDriver driver;
        Recorder recorder(driver.now(), 10);
        Loop loop(driver, {.observer = &recorder});
        loop.on("tick", [&](const Event &, Job &) {
            driver.advance(1us);
            return "";
        });
        for (int count = 0; count < 25; ++count)
            loop.dispatch({"tick"});
        loop.turn();
        const Records records = recorder.take().value_or(Records());
        QCOMPARE(records.jobs.size(), 10U);
        QVERIFY(std::ranges::all_of(records.jobs, &JobRecord::hasEnded));
        QCOMPARE(records.totals.dropped, 30U); // 15 jobs and their 15 spans
        QCOMPARE(records.totals.jobs, 25U);
        QCOMPARE(records.totals.blocked, Duration(25us));
        QVERIFY(!recorder.take());
    }

    void oldJobsMakeWayUnlessTheyAreUnfinished()
    {
        Records records{.jobs = {{.key = "slow"}}};
        for (std::uint64_t id = 1; id <= Trace::maxJobs + 5; ++id)
            records.jobs.push_back({.id = JobId{id}, .stage = Stage::Done});
        Trace trace;
        trace.add(std::move(records));
        QCOMPARE(trace.jobs().size(), Trace::maxJobs);
        QVERIFY(!trace.find(JobId{1}));
        QCOMPARE(trace.nameOf(JobId{0}), "slow-0");
        QCOMPARE(trace.records().jobs.size(), Trace::maxJobs + 1);
    }

    void blameNamesTheJobInTheWay()
    {
        RecordedLoop run;
        const JobId culprit = run.block(1800ms);
        run.block(1ms);
        run.finish();
        const Blame blame = findBlame(run.trace());
        QCOMPARE(blame.kind, Blame::Kind::Behind);
        QCOMPARE(blame.victim, "block-1");
        QCOMPARE(blame.culprit, "block-0");
        QCOMPARE(blame.time, Duration(1800ms));
        QCOMPARE(blame.movable, culprit);
    }

    void blameCountsTheWaitInTheWindowSystem()
    {
        RecordedLoop run;
        run.block(2s);
        run.finish();
        run.loop.dispatch(
            {.key = "block", .askedAt = run.driver.now() - 1500ms, .details = Duration()});
        run.finish();
        QCOMPARE(findBlame(run.trace()).time, Duration(1500ms));
        QCOMPARE(findBlame(run.trace()).culprit, "block-0");
    }

    void aCrowdHasNoSingleCulprit()
    {
        RecordedLoop run;
        QCOMPARE(findBlame(run.trace()).kind, Blame::Kind::Nothing);
        for (int count = 0; count < 100; ++count)
            run.block(2ms);
        run.finish();
        QCOMPARE(findBlame(run.trace()).kind, Blame::Kind::InQueue);
        QCOMPARE(findBlame(run.trace(), JobId{0}).kind, Blame::Kind::Prompt);
    }

    void stallsGoToTheirJobsAndAreRanked()
    {
        RecordedLoop run;
        run.stall(100ms);
        run.stall(300ms);
        run.shared.recorder().stallEnded(
            {run.driver.now(), run.driver.now() + 350ms, StallKind::Flood, "paint"});
        const Trace trace = run.trace();
        QCOMPARE(trace.stalls()[1].culprit, "block-1");
        QCOMPARE(findBlame(trace, JobId{1}).kind, Blame::Kind::Froze);
        QCOMPARE(findBlame(trace).kind, Blame::Kind::Flooded);
        const std::vector<Culprit> expected{{"block", StallKind::LongHandler, 2, 400ms, 300ms},
                                            {"paint", StallKind::Flood, 1, 350ms, 350ms}};
        QCOMPARE(rankCulprits(trace), expected);
    }
};

QTEST_APPLESS_MAIN(Tracing)
#include "tst_trace.moc"
