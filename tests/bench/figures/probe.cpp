#include "figures.h"

#include <QApplication>
#include <QMainWindow>

#include <cstdio>

namespace loopscope::bench {

namespace {

/// Runs this program as a patient, and gives the number that it prints.
double patientSays(const QString &role, bool watched)
{
    QStringList command{QCoreApplication::applicationFilePath(), "--patient", role};
    if (watched)
        command = QStringList{builtProgram(), "watch", "--headless", "--"} + command;
    QProcess patient;
    patient.start(command.first(), command.mid(1));
    patient.waitForFinished(-1);
    const QByteArrayList parts = patient.readAllStandardError().split('=');
    if (patient.exitCode() != 0 || parts.size() < 2)
        throw std::runtime_error("the patient failed");
    return parts.last().toDouble();
}

double nanosecondsForAnEvent(QObject &receiver)
{
    constexpr int batches = 1000;
    constexpr int batchSize = 1000;
    const TimePoint start = Clock::now();
    for (int batch = 0; batch < batches; ++batch) {
        for (int index = 0; index < batchSize; ++index)
            QCoreApplication::postEvent(&receiver, new QEvent(QEvent::User));
        QCoreApplication::processEvents();
    }
    return toMilliseconds(Clock::now() - start) * 1e6 / (batches * batchSize);
}

} // namespace

int runAsPatient(const QString &role)
{
    QMainWindow window;
    window.setObjectName("MainWindow");
    QObject receiver(new QWidget(new QWidget(&window))); // so that its named parent is not at hand
    window.show();
    runFor(300ms);
    std::fprintf(stderr, "=%f",
                 role == u"idle" ? cpuUse(QCoreApplication::applicationPid())
                                 : nanosecondsForAnEvent(receiver));
    return 0;
}

void measureProbe()
{
    std::vector<double> plain;
    std::vector<double> watched;
    for (int round = 0; round < 7; ++round) {
        plain.push_back(patientSays("events", false));
        watched.push_back(patientSays("events", true));
    }
    report("an event, unwatched", median(plain), "ns");
    report("what the probe adds", median(watched) - median(plain), "ns", "under 300");
    report("what it adds to an idle program",
           patientSays("idle", true) - patientSays("idle", false), "% CPU", "under 1");
}

} // namespace loopscope::bench
