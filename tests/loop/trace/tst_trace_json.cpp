#include "loop/trace/file/trace_json.h"
#include "tests/support/recorded_loop.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <map>

using namespace loopscope;

class TraceJson : public QObject {
    Q_OBJECT

    static Records variedRecords()
    {
        RecordedLoop run;
        run.block(1'234'567ns, "quotes \" and <b> and \n and 日本語");
        run.stall(2s);
        run.loop.dispatch({"nobody"});
        run.loop.dispatch({.key = "block", .mode = Mode::Worker, .details = Duration()},
                          [&](const Result &) { run.loop.stop(); });
        run.loop.run();
        run.loop.pause();
        run.driver.advance(1s);
        run.loop.resume();
        run.loop.dispatch({.key = "block", .delay = 1h});
        run.loop.pause();
        return run.trace().records();
    }

    static QString errorOf(const QByteArray &json)
    {
        try {
            fromTraceJson(json);
            return "no error";
        } catch (const std::runtime_error &error) {
            return error.what();
        }
    }

private slots:
    void everyRecordComesBackExactly()
    {
        const Records records = variedRecords();
        QCOMPARE(records.jobs.size(), 5U);
        QVERIFY(fromTraceJson(toTraceJson(records)) == records);
    }

    void slicesOnATrackNeverOverlap()
    {
        const QJsonArray events =
            QJsonDocument::fromJson(toTraceJson(variedRecords()))["traceEvents"].toArray();
        std::map<int, double> trackEnds;
        std::map<QString, int> open;
        for (const QJsonValue event : events) {
            QVERIFY(event["name"].isString() && event["pid"].isDouble() && event["tid"].isDouble());
            if (event["ph"] == "X") {
                double &end = trackEnds[event["tid"].toInt()];
                QVERIFY(event["ts"].toDouble() >= end - 1e-6);
                end = event["ts"].toDouble() + event["dur"].toDouble();
            } else if (event["ph"] != "M") {
                open[event["id"].toString()] += event["ph"] == "b" ? 1 : -1;
            }
        }
        QCOMPARE(trackEnds.size(), 4U); // stalls, pauses, the UI thread and a worker
        QCOMPARE(open.size(), 5U);
        QVERIFY(std::ranges::all_of(open, [](const auto &job) { return job.second == 0; }));
    }

    void aFileOfTheFirstFormatOpens()
    {
        QFile file(QFINDTESTDATA("../../data/trace-format-1.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const Records records = fromTraceJson(file.readAll());
        QCOMPARE(records.jobs.size(), 1U);
        QCOMPARE(records.jobs[0].key, "fetch-latest-news");
        QCOMPARE(records.jobs[0].blocked, records.spans.at(0).end - records.spans.at(0).start);
        QCOMPARE(records.totals.worstStall, records.stalls.at(0).duration());
        QVERIFY(records.totals.worstStall > 100ms && records.totals.worstStall < 200ms);
    }

    void aBadFileSaysWhatIsWrong()
    {
        const QByteArray good = toTraceJson(variedRecords());
        const auto with = [&](const char *before, const char *after) {
            return QByteArray(good).replace(before, after);
        };
        VERIFY_HAS(errorOf(""), "not JSON");
        VERIFY_HAS(errorOf(good.first(good.size() / 2)), "damaged");
        VERIFY_HAS(errorOf(R"({"traceEvents":[]})"), "not saved by Loopscope");
        VERIFY_HAS(errorOf("[1]"), "not saved by Loopscope");
        VERIFY_HAS(errorOf(with("\"version\":1", "\"version\":2")), "newer Loopscope");
        VERIFY_HAS(errorOf(with("\"sync\"", "\"sink\"")), "\"mode\"");
        VERIFY_HAS(errorOf(with("\"dur\":2", "\"dur\":-2")), "\"dur\"");
        VERIFY_HAS(errorOf(with("\"workers\":4", "\"workers\":4000000000")), "\"workers\"");
    }
};

QTEST_APPLESS_MAIN(TraceJson)
#include "tst_trace_json.moc"
