#include "app/system/trace_file.h"
#include "tests/support/app_test.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <csignal>

using namespace loopscope;

class Probe : public AppTest {
    Q_OBJECT

    static QStringList command(const QString &misdeed, const QStringList &options = {})
    {
        return QStringList{"watch", "--headless", "--json"} + options +
               QStringList{"--", builtProgram("patient")} + misdeed.split(u' ');
    }

    static QJsonValue worstStall(const Ran &ran)
    {
        const QJsonArray stalls = ran.json()["stalls"].toArray();
        const auto worst = std::max_element(
            stalls.begin(), stalls.end(), [](const QJsonValue &a, const QJsonValue &b) {
                return a["duration_ms"].toDouble() < b["duration_ms"].toDouble();
            });
        return worst == stalls.end() ? QJsonValue() : QJsonValue(*worst);
    }

    // A busy machine adds stalls and lengthens them, but not in every run.
    Ran bestOfFive(const QString &misdeed, const std::function<bool(const Ran &)> &isClean) const
    {
        Ran ran = run(command(misdeed));
        for (int attempt = 1; attempt < 5 && !isClean(ran); ++attempt)
            ran = run(command(misdeed));
        return ran;
    }

    static bool waitForWords(QProcess &program, const QByteArray &words)
    {
        program.setReadChannel(QProcess::StandardError);
        while (!program.peek(100'000).contains(words) && program.waitForReadyRead()) {
        }
        return program.peek(100'000).contains(words);
    }

private slots:
    void initTestCase() { qputenv("QT_QPA_PLATFORM", "offscreen"); }

    void aKnownStallIsFound_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("culprit");
        QTest::newRow("timer") << "handler" << R"(QTimer "autosave" in MainWindow, Timer)";
        QTest::newRow("nested") << "handler" << R"(QTimer "autosave" in MainWindow, Timer)";
        QTest::newRow("button") << "handler"
                                << R"(QPushButton "export" in MainWindow, MouseButtonRelease)";
        QTest::newRow("in-modal") << "handler" << R"(QTimer "inner" in MainWindow, Timer)";
        QTest::newRow("flood") << "flood" << R"(QObject "ant" in MainWindow, User)";
    }

    void aKnownStallIsFound()
    {
        const auto isWithin10ms = [](const Ran &ran) {
            const double truth =
                QRegularExpression(R"(took (\S+))").match(ran.errors).captured(1).toDouble();
            return truth >= 300 &&
                   std::abs(worstStall(ran)["duration_ms"].toDouble() - truth) <= 10;
        };
        const Ran ran = bestOfFive(QTest::currentDataTag(), isWithin10ms);
        QVERIFY2(isWithin10ms(ran), qPrintable(ran.output + ran.errors));
        QTEST(worstStall(ran)["kind"].toString(), "kind");
        QTEST(worstStall(ran)["culprit"].toString(), "culprit");
        QVERIFY(worstStall(ran)["start_ms"].toDouble() > 0);
        QCOMPARE(ran.json()["worst_ms"], worstStall(ran)["duration_ms"]);
    }

    void waitingIsNoStall()
    {
        // Both programs wait for 300 ms or more at a time, and only their first paint is work.
        const auto isCalm = [](const Ran &ran) {
            return ran.json()["worst_ms"].toDouble(1e9) < 250;
        };
        for (const char *misdeed : {"idle", "modal"}) {
            const Ran ran = bestOfFive(misdeed, isCalm);
            QVERIFY2(isCalm(ran), qPrintable(ran.output));
        }
    }

    void theLimitAndTheProgramSetTheStatus()
    {
        const Ran passedOn = run(command("timer 7", {"--max-stall", "60000"}));
        QCOMPARE(passedOn.status, 7);
        QCOMPARE(passedOn.json()["exit_code"], 7);
        const Ran over = run(command("timer", {"--max-stall", "200"}));
        QCOMPARE(over.status, 1);
        VERIFY_HAS(over.errors, "over the limit of 200 ms");
    }

    void theTextReportRanksCulprits()
    {
        const Ran ran = run({"watch", "--headless", "--", builtProgram("patient"), "timer"});
        VERIFY_HAS(ran.output, R"(long handler     QTimer "autosave" in MainWindow, Timer)");
        VERIFY_LACKS(ran.output, "took"); // the program's own words go to standard error
    }

    void aKilledProgramStillGivesItsStall()
    {
        const Ran ran = run(command("crash"));
        QCOMPARE(ran.status, 128 + SIGKILL);
        VERIFY_HAS(ran.output, "autosave");
        QVERIFY(ran.json()["worst_ms"].toDouble() >= 300);
    }

    void soDoesOneThatHangs()
    {
        const auto viewer = start(command("hang"));
        QVERIFY(waitForWords(*viewer, "took"));
        viewer->terminate();
        const Ran ran = finish(*viewer);
        QCOMPARE(ran.status, 128 + SIGTERM);
        VERIFY_HAS(ran.output, "autosave");
    }

    void theProgramOutlivesTheViewer()
    {
        QProcess viewer;
        viewer.setStandardErrorFile(path("said"));
        viewer.start(builtProgram(), command("in-modal"));
        AWAIT(contentsOf(path("said")).contains("took"));
        viewer.kill();
        viewer.waitForFinished();
        AWAIT(contentsOf(path("said")).contains("ended"));
    }

    void nothingTypedIsRecorded()
    {
        QCOMPARE(run(command("typing", {"--trace", "t.json"})).status, 0);
        QCOMPARE(loadTrace(path("t.json")).info.program, "patient");
        VERIFY_HAS(contentsOf(path("t.json")), "QLineEdit in MainWindow, KeyPress");
        VERIFY_LACKS(contentsOf(path("t.json")), "\"z\"");
        VERIFY_LACKS(contentsOf(path("t.json")), "zyx");
    }

    void aChildGetsTheUsersOwnEnvironment()
    {
        qputenv("QT_PLUGIN_PATH", "/my/plugins");
        const Ran ran = run(command("child"));
        qunsetenv("QT_PLUGIN_PATH");
        QCOMPARE(ran.status, 0);
        QCOMPARE(ran.errors.split(u'\n').filter(
                     QRegularExpression("^(QT_PLUGIN|QT_QPA_GENERIC|LOOPSCOPE_PROBE)")),
                 QStringList{"QT_PLUGIN_PATH=/my/plugins"});
    }

    void noProbeIsNeverNoStalls()
    {
        for (const auto &[program, cause] :
             {std::pair{"no-such-program", "Cannot start no-such-program"},
              {"true", "never loaded the probe"}}) {
            const Ran ran = run({"watch", "--headless", "--json", "--", program});
            QCOMPARE(ran.status, 1);
            VERIFY_HAS(ran.errors, cause);
            QVERIFY(!ran.json()["stalls"].isArray());
        }
    }
};

QTEST_GUILESS_MAIN(Probe)
#include "tst_probe.moc"
