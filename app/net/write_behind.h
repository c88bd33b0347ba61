#pragma once

#include "exchange.h"

#include <condition_variable>
#include <exception>
#include <mutex>

namespace loopscope {

/// Passes a body on from another thread. A file has no readiness to poll, and a write to it blocks
/// whenever the disk is slower than the network. One thread serves all downloads.
class WriteBehind : public Receiver {
public:
    explicit WriteBehind(std::shared_ptr<Receiver> receiver) : m_receiver(std::move(receiver)) {}
    /// Waits for the write that is under way.
    ~WriteBehind() override;

    void begin(const HttpHead &head) override { m_receiver->begin(head); }
    void write(QByteArrayView data) override;
    Output finish(Job &job) override;

    /// Whether so much is waiting that no more should be read. Throws what a write threw.
    bool isBehind();

private:
    void drain();

    const std::shared_ptr<Receiver> m_receiver;
    std::mutex m_mutex;
    std::condition_variable m_drained;
    QByteArrayList m_waiting;
    qsizetype m_waitingBytes = 0;
    bool m_draining = false;
    std::exception_ptr m_error;
};

} // namespace loopscope
