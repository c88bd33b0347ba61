#pragma once

#include "loop/trace/recorder.h"

#include <QLocalServer>
#include <QProcess>
#include <QTemporaryDir>
#include <QTimer>

#include <memory>
#include <optional>

namespace loopscope {

/// Somebody else's Qt program, started with the probe in it. Its records fill a trace like any
/// other. The program's output goes to our standard error, and it runs on if we go away.
class WatchedProgram : public QObject {
    Q_OBJECT

public:
    /// Throws `Failure` if the program cannot be started.
    explicit WatchedProgram(const QStringList &command);
    ~WatchedProgram() override;

    const std::shared_ptr<Recorder> &recorder() const { return m_trace; }
    /// As a shell gives it: 128 plus the number of a fatal signal. Nothing while it runs.
    std::optional<int> exitCode() const { return m_exitCode; }
    /// Why the trace says nothing about the program. Empty if it does.
    QString problem() const;
    /// One sentence on how things stand.
    QString status() const;
    void sendSignal(int signal);

signals:
    void statusChanged();
    /// The probe is overdue. It may yet come.
    void probeMissing();
    void ended();

private:
    class Process : public QProcess {
    public:
        ~Process() override { setProcessState(NotRunning); } // or QProcess would kill it
    };

    void start(const QStringList &command);
    void acceptProbe();
    void readRecords();
    void endTrace();
    void noteExit(int code, QProcess::ExitStatus status);

    const QString m_name;
    std::shared_ptr<Recorder> m_trace = std::make_shared<Recorder>(RunInfo{m_name.toStdString()});
    QTemporaryDir m_socketFolder; // only this user can enter it
    QLocalServer m_server;
    QLocalSocket *m_socket = nullptr;
    QByteArray m_unread;
    bool m_hasRecords = false;
    QString m_damage;
    QTimer m_overdue;
    Process m_process;
    std::optional<int> m_exitCode;
    bool m_crashed = false;
};

} // namespace loopscope
