#include "tests/support/recorded_loop.h"
#include "widgets/models/culprit_model.h"
#include "widgets/models/log_filter.h"

#include <QAbstractItemModelTester>

using namespace loopscope;

class Log : public QObject {
    Q_OBJECT

private slots:
    void aRowFollowsItsJob()
    {
        RecordedLoop run;
        LogModel log;
        const QAbstractItemModelTester tester(&log);
        run.block(1500ms);
        run.block(2ms, "two\nlines <b>");
        QVERIFY(log.catchUp(run.shared));
        QCOMPARE(log.text(1, LogModel::Outcome), "queued");

        run.finish();
        QVERIFY(!log.catchUp(run.shared));
        QStringList cells;
        for (int column = 0; column < log.columnCount(); ++column)
            cells << log.index(1, column).data().toString();
        QCOMPARE(cells.join(u'|'),
                 "0.000|block-1|UI thread|UI thread|1.5 s|2.0 ms|succeeded|two lines <b>");
        VERIFY_HAS(log.index(1, LogModel::Details).data(Qt::ToolTipRole).toString(), "&lt;b&gt;");
    }

    void theFilterLooksAtEveryWord()
    {
        RecordedLoop run;
        LogModel log;
        LogFilter filter(log);
        const QAbstractItemModelTester tester(&filter);
        run.block(1ms, "Needle");
        run.block(1ms);
        run.loop.dispatch({"nobody"});
        run.finish();
        for (const auto &[text, rows] : {std::pair{"needle", 1},
                                         {"block-", 2},
                                         {" REFUSED ", 1},
                                         {"succeeded", 2},
                                         {"zebra", 0},
                                         {"", 3}}) {
            filter.setText(text);
            log.catchUp(run.shared);
            QCOMPARE(filter.rowCount(), rows);
        }
    }

    void itKeepsTheLastHundredThousand()
    {
        RecordedLoop run;
        LogModel log;
        for (int batch = 0; batch < 21; ++batch) {
            for (int count = 0; count < 5000; ++count)
                run.block({});
            run.finish();
            log.catchUp(run.shared);
        }
        QCOMPARE(log.rowCount(), 100'000);
        QCOMPARE(log.text(0, LogModel::Job), "block-5000");
        QCOMPARE(log.rowOf(JobId{4999}), -1);
    }

    void culpritsAreATable()
    {
        CulpritModel culprits;
        const QAbstractItemModelTester tester(&culprits);
        culprits.setCulprits({{"paint", StallKind::Flood, 2, 1200ms, 700ms}});
        QCOMPARE(culprits.index(0, CulpritModel::Total).data(), "1.2 s");
        QCOMPARE(culprits.index(0, CulpritModel::Kind).data(), "flood of events");
    }
};

QTEST_GUILESS_MAIN(Log)
#include "tst_log_model.moc"
