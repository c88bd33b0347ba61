#include "tests/support/compare.h"

#include <QProcess>
#include <QTemporaryFile>

using namespace loopscope;

class Examples : public QObject {
    Q_OBJECT

    static QString path(const QString &name)
    {
        return QCoreApplication::applicationDirPath() + u'/' + name;
    }

    static QByteArray outputOf(const QString &name, const QString &inputFile)
    {
        QProcess example;
        example.setStandardInputFile(inputFile);
        example.start(path(name));
        return example.waitForFinished() && example.exitCode() == 0 ? example.readAll() + "end"
                                                                    : "failed";
    }

private slots:
    void echoTicksWhileItWaitsForAPipe()
    {
        QProcess echo;
        echo.start(path("example_echo"));
        QVERIFY(echo.waitForReadyRead());
        VERIFY_HAS(echo.readAll(), "tick 1\n");
        echo.write("hello\n");
        echo.closeWriteChannel();
        QVERIFY(echo.waitForFinished());
        VERIFY_HAS(echo.readAll(), "echo: hello\n");
        QCOMPARE(echo.exitCode(), 0);
    }

    void echoEndsWithAFileOrWithNothing()
    {
        QTemporaryFile file;
        QVERIFY(file.open() && file.write("from a file\n") > 0 && file.flush());
        VERIFY_HAS(outputOf("example_echo", file.fileName()), "echo: from a file\n");
        VERIFY_HAS(outputOf("example_echo", QProcess::nullDevice()), "end");
    }

    void theLoopWorksInsideQt()
    {
        VERIFY_HAS(outputOf("example_inside_qt", QProcess::nullDevice()), "78498 primes");
    }
};

QTEST_GUILESS_MAIN(Examples)
#include "tst_examples.moc"
