#include "tests/support/app_test.h"

#include <QDir>

#include <malloc.h>

#include <random>

using namespace loopscope;

class Soak : public AppTest {
    Q_OBJECT

    static qsizetype entriesIn(const char *folder)
    {
        return QDir(folder).entryList(QDir::AllEntries | QDir::System).size();
    }

    // How many ended in each way.
    std::map<Outcome, int> runMixedTasks(Session &session, int count)
    {
        const QString file = server().serve({.generatedSize = 200'000, .duration = 20ms});
        const std::array<std::pair<QString, QString>, 7> tasks{
            {{"hello", ""},
             {"file", ""},
             {"file", "/missing"},
             {"news", "demo:2ms"},
             {"news", server().serve({.status = 500}, "/broken")},
             {"download", file},
             {"download", file + "404"}}};
        std::map<Outcome, int> outcomes;
        int started = 0;
        int ended = 0;
        Loop &loop = session.loop();
        for (; started < count; ++started) {
            const auto &[task, target] = tasks.at(m_random() % tasks.size());
            const JobId job =
                loop.dispatch(
                        eventFor(
                            {task, target, static_cast<Mode>(m_random() % 3), {}, path("out")}),
                        [&](const Result &result) {
                            ++outcomes[result.outcome];
                            ++ended;
                        })
                    .id();
            if (m_random() % 3 == 0)
                loop.after(m_random() % 10'000 * 1us, [&loop, job] { loop.cancel(job); });
            runUntil([&] { return started - ended < 16; });
        }
        runUntil([&] { return ended == count; });
        session.recorder()->clear();
        return outcomes;
    }

    std::mt19937 m_random{1};

private slots:
    void aThousandMixedTasksLeaveNothingBehind()
    {
        Session session;
        runMixedTasks(session, 300); // fills caches and grows queues to their working size
        server().forgetRequests();
        const qsizetype threads = entriesIn("/proc/self/task");
        const qsizetype descriptors = entriesIn("/proc/self/fd");
        const std::size_t memory = ::mallinfo2().uordblks;

        std::map<Outcome, int> outcomes = runMixedTasks(session, 1000);
        server().forgetRequests();
        QVERIFY(outcomes[Outcome::Succeeded] > 0 && outcomes[Outcome::Failed] > 0 &&
                outcomes[Outcome::Cancelled] > 0);
        AWAIT(entriesIn("/proc/self/fd") <= descriptors);
        AWAIT(entriesIn("/proc/self/task") == threads);
        AWAIT(::mallinfo2().uordblks <= memory + 200'000);
        QCOMPARE(filesInFolder(), QStringList{"out"});
    }
};

QTEST_GUILESS_MAIN(Soak)
#include "tst_soak.moc"
