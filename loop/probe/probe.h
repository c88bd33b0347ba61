#pragma once

#include "loop/trace/recorder.h"
#include "thread_watcher.h"

#include <QObject>

#include <memory>
#include <thread>

namespace loopscope::probe {

/// Watches the main thread of the program that it is loaded into, and sends the records to a viewer
/// from a thread of its own. A slow or dead viewer costs records, never the program's time.
class Probe : public QObject {
public:
    /// The caller owns the result. If nobody listens there, it is an object that does nothing.
    static QObject *connectTo(const QByteArray &socketPath);
    ~Probe() override;

private:
    explicit Probe(int socket);

    void sendUntil(const std::stop_token &stop);
    bool sendNews(const std::stop_token &stop);

    const int m_socket;
    Recorder m_recorder;
    ThreadWatcher m_watcher;
    std::uint64_t m_sentRevision = 0;
    TimePoint m_sentUpTo;
    std::jthread m_sender;
};

} // namespace loopscope::probe
