#include "app/lessons/lesson_run.h"
#include "tests/support/app_test.h"

#include <QEventLoop>

using namespace loopscope;

class Lessons : public AppTest {
    Q_OBJECT

    /// Runs both halves, and checks what every lesson promises.
    void play(const QString &name)
    {
        const auto lesson = std::ranges::find(allLessons(), name,
                                              [](const Lesson &each) { return each.text.name; });
        QVERIFY(lesson != allLessons().end());
        Recorder between;
        ThreadWatcher watcher(between);
        for (const Half half : {Problem, Fix}) {
            QEventLoop host;
            QString error;
            const LessonRun run(*lesson, half, watcher, [&](const QString &failure) {
                error = failure;
                host.quit();
            });
            host.exec();
            QCOMPARE(error, "");
            (half == Problem ? m_problem : m_fix) = run.trace()->finishedCopy();
        }
        QVERIFY(lesson->measure(m_fix) < lesson->measure(m_problem));
        VERIFY_HAS(lesson->verdict(m_problem, m_fix),
                   Wording::duration(lesson->measure(m_problem)));
    }

    static std::ptrdiff_t startedAfterTheTimer(const History &trace)
    {
        const TimePoint rang = jobWithKey(trace, "timer").started;
        return std::ranges::count_if(trace.jobs,
                                     [&](const JobRecord &job) { return job.started > rang; });
    }

    /// The most jobs that were between those two moments of theirs at once.
    static std::ptrdiff_t mostBetween(const History &trace, TimePoint JobRecord::*from,
                                      TimePoint JobRecord::*to)
    {
        std::ptrdiff_t most = 0;
        for (const JobRecord &job : trace.jobs) {
            most = std::max(most, std::ranges::count_if(trace.jobs, [&](const JobRecord &other) {
                                return other.*from <= job.*from && job.*from < other.*to;
                            }));
        }
        return most;
    }

    History m_problem;
    History m_fix;

private slots:
    void eachShowsTheCodeThatDiffers()
    {
        QCOMPARE(allLessons().size(), 6U);
        for (const Lesson &lesson : allLessons()) {
            const auto &[problem, fix] = lesson.text.code;
            QVERIFY(!problem.isEmpty() && !fix.isEmpty() && problem != fix);
            for (const QString &line : (problem + u'\n' + fix).split(u'\n'))
                QVERIFY2(line.size() <= 52, qPrintable(line));
        }
        VERIFY_HAS(allLessons().front().text.code[Fix], "Mode::Worker");
    }

    void freeze()
    {
        play("freeze");
        const JobRecord &news = jobWithKey(m_problem, "fetch-latest-news");
        QVERIFY(news.blocked >= 1900ms);
        QCOMPARE(std::ranges::count(m_problem.stalls, news.id,
                                    [](const Stall &stall) { return stall.cause.job; }),
                 1);
        QVERIFY(
            std::ranges::all_of(m_fix.jobs, [](const JobRecord &job) { return job.worker > 0; }));
        QCOMPARE(m_fix.jobs.size(), 3U);
    }

    void cancel()
    {
        play("cancel");
        QCOMPARE(jobWithKey(m_problem, "download").outcome, Outcome::Succeeded);
        QCOMPARE(jobWithKey(m_problem, "cancel-click").note, "Too late");
        QCOMPARE(jobWithKey(m_fix, "download").outcome, Outcome::Cancelled);
        QVERIFY(jobWithKey(m_fix, "download").progress.done > 0);
    }

    void lateTimer()
    {
        play("late-timer");
        QCOMPARE(startedAfterTheTimer(m_problem), 0);
        QVERIFY(startedAfterTheTimer(m_fix) >= 275); // of 300 steps, 20 fit in its 100 ms
    }

    void starvation()
    {
        play("starvation");
        QCOMPARE(startedAfterTheTimer(m_problem), 0);
        QVERIFY(startedAfterTheTimer(m_fix) >= 695); // of 750 events, 50 fit in its 100 ms
    }

    void manyRequests()
    {
        play("many-requests");
        QCOMPARE(m_problem.totals.jobs, 100U);
        QCOMPARE(m_fix.totals.jobs, 100U);
        QCOMPARE(mostBetween(m_problem, &JobRecord::started, &JobRecord::finished), 4);
        QCOMPARE(mostBetween(m_fix, &JobRecord::started, &JobRecord::finished), 100);
    }

    void backPressure()
    {
        play("back-pressure");
        QCOMPARE(m_problem.totals.jobs, 1000U);
        QCOMPARE(m_fix.totals.jobs, 1000U);
        QCOMPARE(mostBetween(m_problem, &JobRecord::dispatched, &JobRecord::delivered), 1000);
        QCOMPARE(mostBetween(m_fix, &JobRecord::dispatched, &JobRecord::delivered), 10);
    }
};

QTEST_GUILESS_MAIN(Lessons)
#include "tst_lessons.moc"
