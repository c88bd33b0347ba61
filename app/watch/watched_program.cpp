#include "watched_program.h"

#include "app/system/failure.h"
#include "app/system/process.h"
#include "loop/probe/protocol.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLocalSocket>

#include <unistd.h>

#include <csignal>
#include <cstring>

namespace loopscope {

namespace {

constexpr std::chrono::seconds probeDeadline(5);
constexpr int signalExitBase = 128;

QString pluginFolder()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" LOOPSCOPE_BIN_TO_PLUGINS);
}

QProcessEnvironment environmentWithProbe(const QString &socketPath)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const auto append = [&](const char *variable, char separator, const QString &entry) {
        environment.insert(variable, environment.contains(variable)
                                         ? environment.value(variable) + separator + entry
                                         : entry);
    };
    append(probe::pluginsVariable, probe::pluginsSeparator, probe::pluginKey);
    append(probe::pathVariable, probe::pathSeparator, pluginFolder());
    environment.insert(probe::socketVariable, socketPath);
    return environment;
}

} // namespace

WatchedProgram::WatchedProgram(const QStringList &command)
    : m_name(QFileInfo(command.first()).fileName())
{
    if (QDir(pluginFolder() + "/generic").isEmpty())
        throw Failure(tr("Loopscope's probe is missing from %1.").arg(pluginFolder()));
    if (!m_socketFolder.isValid() || !m_server.listen(m_socketFolder.filePath("probe")))
        throw Failure(tr("Cannot open a channel for the probe: %1.")
                          .arg(m_socketFolder.isValid() ? m_server.errorString()
                                                        : m_socketFolder.errorString()));

    connect(&m_server, &QLocalServer::newConnection, this, &WatchedProgram::acceptProbe);
    connect(&m_process, &QProcess::finished, this, &WatchedProgram::noteExit);
    connect(&m_overdue, &QTimer::timeout, this, [this] {
        emit probeMissing();
        emit statusChanged();
    });
    m_overdue.setSingleShot(true);
    m_overdue.start(probeDeadline);
    start(command);
}

WatchedProgram::~WatchedProgram()
{
    if (m_socket)
        m_socket->disconnect(this);
}

void WatchedProgram::start(const QStringList &command)
{
    m_process.setProcessEnvironment(environmentWithProbe(m_server.fullServerName()));
    m_process.setProcessChannelMode(QProcess::ForwardedChannels);
    m_process.setInputChannelMode(QProcess::ForwardedInputChannel);
    m_process.setChildProcessModifier([] {
        ::dup2(STDERR_FILENO, STDOUT_FILENO); // our standard output is for the report
        restoreInheritance();
    });
    m_process.start(command.first(), command.mid(1));
    if (!m_process.waitForStarted(-1)) {
        const QString cause = m_process.errorString().section(": ", -1);
        throw Failure(tr("Cannot start %1: %2.").arg(command.first(), cause));
    }
}

void WatchedProgram::acceptProbe()
{
    m_socket = m_server.nextPendingConnection();
    m_socket->setParent(this);
    m_server.close(); // one program only, even if a script starts several
    connect(m_socket, &QLocalSocket::readyRead, this, &WatchedProgram::readRecords);
    connect(m_socket, &QLocalSocket::disconnected, this, &WatchedProgram::endTrace);
}

void WatchedProgram::readRecords()
{
    m_unread += m_socket->readAll();
    for (qsizetype end = 0; m_damage.isEmpty() && (end = m_unread.indexOf('\0')) >= 0;
         m_unread.remove(0, end + 1)) {
        try {
            for (const QJsonValue stall : QJsonDocument::fromJson(m_unread.first(end)).array())
                m_trace->stallChanged(
                    {TimePoint(Duration(stall[0].toInteger())),
                     TimePoint(Duration(stall[1].toInteger())),
                     stall[2].toBool() ? StallKind::Flood : StallKind::LongHandler,
                     {.words = stall[4].toString().toStdString()},
                     stall[3].toBool()});
        } catch (const std::runtime_error &error) {
            m_damage = tr("The probe in %1 sent a record that cannot be read: %2.")
                           .arg(m_name, error.what());
            m_socket->abort();
        }
        m_overdue.stop();
        if (!std::exchange(m_hasRecords, true) || !m_damage.isEmpty())
            emit statusChanged();
    }
}

// A stall that was under way lasted until now: the socket closes when the program dies.
void WatchedProgram::endTrace()
{
    m_trace->finish();
}

void WatchedProgram::noteExit(int code, QProcess::ExitStatus status)
{
    // A quick program can end before we have heard all that it said.
    if (!m_socket)
        m_server.waitForNewConnection(0);
    while (m_socket && m_socket->waitForReadyRead(0)) {
    }
    endTrace();
    m_overdue.stop();
    m_crashed = status == QProcess::CrashExit;
    m_exitCode = m_crashed ? signalExitBase + code : code;
    emit statusChanged();
    emit ended();
}

QString WatchedProgram::problem() const
{
    if (m_hasRecords)
        return m_damage;
    if (m_socket)
        return (m_exitCode ? tr("%1 loaded the probe but never ran its event loop, so nothing was "
                                "measured.")
                           : tr("%1 has loaded the probe but has not run its event loop yet."))
            .arg(m_name);
    return (m_exitCode ? tr("%1 never loaded the probe, so nothing was measured. %2")
                       : tr("%1 has not loaded the probe. %2"))
        .arg(m_name, tr("It must be a dynamically linked Qt 6 GUI program, on Qt %1.%2 or later.")
                         .arg(QT_VERSION_MAJOR)
                         .arg(QT_VERSION_MINOR));
}

QString WatchedProgram::status() const
{
    if (m_overdue.isActive())
        return tr("Starting %1…").arg(m_name);
    if (!problem().isEmpty())
        return problem();
    if (!m_exitCode)
        return tr("Watching the main thread of %1.").arg(m_name);
    if (m_crashed)
        return tr("%1 was ended by a signal: %2.")
            .arg(m_name, ::strsignal(*m_exitCode - signalExitBase));
    return tr("%1 ended with status %2.").arg(m_name, QString::number(*m_exitCode));
}

void WatchedProgram::sendSignal(int signal)
{
    if (const auto id = static_cast<pid_t>(m_process.processId()); id > 0)
        ::kill(id, signal);
}

} // namespace loopscope
