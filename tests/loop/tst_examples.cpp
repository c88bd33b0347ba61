#include "tests/support/compare.h"
#include "tests/support/tcp.h"

#include <QProcess>
#include <QScopeGuard>
#include <QTemporaryFile>

#include <algorithm>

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

    static void addReleases()
    {
        QTest::addColumn<QString>("prefix");
        QTest::newRow("today") << "example_";
        QTest::newRow("as in 1.0") << "example_1.0_";
    }

    static QByteArray receive(const TcpSocket &socket, qsizetype size)
    {
        QByteArray data(size, '\0');
        data.truncate(::recv(socket.descriptor(), data.data(), data.size(), MSG_WAITALL));
        return data;
    }

private slots:
    void echoTicksWhileItWaitsForAPipe_data() { addReleases(); }
    void echoTicksWhileItWaitsForAPipe()
    {
        QFETCH(const QString, prefix);
        QProcess echo;
        echo.start(path(prefix + "echo"));
        QVERIFY(echo.waitForReadyRead());
        VERIFY_HAS(echo.readAll(), "tick 1\n");
        echo.write("hello\n");
        echo.closeWriteChannel();
        QVERIFY(echo.waitForFinished());
        VERIFY_HAS(echo.readAll(), "echo: hello\n");
        QCOMPARE(echo.exitCode(), 0);
    }

    void echoEndsWithAFileOrWithNothing_data() { addReleases(); }
    void echoEndsWithAFileOrWithNothing()
    {
        QFETCH(const QString, prefix);
        QTemporaryFile file;
        QVERIFY(file.open() && file.write("from a file\n") > 0 && file.flush());
        VERIFY_HAS(outputOf(prefix + "echo", file.fileName()), "echo: from a file\n");
        VERIFY_HAS(outputOf(prefix + "echo", QProcess::nullDevice()), "end");
    }

    void theLoopWorksInsideQt_data() { addReleases(); }
    void theLoopWorksInsideQt()
    {
        QFETCH(const QString, prefix);
        VERIFY_HAS(outputOf(prefix + "inside_qt", QProcess::nullDevice()), "78498 primes");
    }

    void theNonBlockingJobAnswersOrFails()
    {
        QTemporaryFile file;
        QVERIFY(file.open() && file.write("Ada\n") > 0 && file.flush());
        QCOMPARE(outputOf("example_non_blocking", file.fileName()), "Your name? Hello, Ada\nend");
        VERIFY_HAS(outputOf("example_non_blocking", QProcess::nullDevice()), "No input");
    }

    void theEchoServerServesOthersWhileOneClientDoesNotRead()
    {
        QProcess server;
        server.start(path("example_echo_server"));
        const auto stop = qScopeGuard([&] {
            server.kill();
            server.waitForFinished();
        });
        QVERIFY(server.waitForReadyRead());
        const std::uint16_t port = server.readAll().split(':').last().trimmed().toUShort();
        TcpSocket::connect(port); // one that leaves at once

        // Far more than the sockets' buffers hold.
        QByteArray flood;
        for (int number = 0; flood.size() < (32 << 20); ++number)
            flood += QByteArray::number(number).repeated(1000);
        const TcpSocket greedy = TcpSocket::connect(port);
        qsizetype sent = 0;
        const auto sendWhatFits = [&] {
            sent += std::max<ssize_t>(0, ::send(greedy.descriptor(), flood.constData() + sent,
                                                flood.size() - sent, MSG_DONTWAIT | MSG_NOSIGNAL));
        };

        const TcpSocket polite = TcpSocket::connect(port);
        for (int trip = 0; trip < 500; ++trip) {
            sendWhatFits();
            QCOMPARE(::send(polite.descriptor(), "hello", 5, 0), 5);
            QCOMPARE(receive(polite, 5), "hello");
        }
        QByteArray echoed;
        while (echoed.size() < flood.size()) {
            sendWhatFits();
            echoed += receive(greedy, sent - echoed.size());
            QCOMPARE(echoed.size(), sent);
        }
        QVERIFY(echoed == flood);
    }
};

QTEST_GUILESS_MAIN(Examples)
#include "tst_examples.moc"
