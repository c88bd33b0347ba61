#include "write_behind.h"

#include <QThreadPool>

namespace loopscope {

namespace {

constexpr qsizetype mostWaitingBytes = 4L << 20;

struct DiskThread : QThreadPool {
    DiskThread()
    {
        setMaxThreadCount(1);
        setExpiryTimeout(-1);
    }
};

void onDiskThread(const std::function<void()> &work)
{
    static DiskThread thread;
    thread.start(work);
}

} // namespace

WriteBehind::~WriteBehind()
{
    std::unique_lock lock(m_mutex);
    m_waiting.clear();
    m_drained.wait(lock, [this] { return !m_draining; });
}

void WriteBehind::write(QByteArrayView data)
{
    QByteArray copy = data.toByteArray();
    const std::scoped_lock lock(m_mutex);
    m_waiting << std::move(copy);
    m_waitingBytes += data.size();
    if (!std::exchange(m_draining, true))
        onDiskThread([this] { drain(); });
}

// One batch, and then to the back of the line, so that downloads take turns.
void WriteBehind::drain()
{
    std::unique_lock lock(m_mutex);
    const QByteArrayList batch = std::exchange(m_waiting, {});
    std::exception_ptr error = m_error;
    lock.unlock();

    qsizetype size = 0;
    for (const QByteArray &data : batch) {
        size += data.size();
        try {
            if (!error)
                m_receiver->write(data);
        } catch (...) {
            error = std::current_exception();
        }
    }

    lock.lock();
    m_error = error;
    m_waitingBytes -= size;
    m_draining = !m_waiting.isEmpty();
    if (m_draining)
        onDiskThread([this] { drain(); });
    else
        m_drained.notify_all();
}

bool WriteBehind::isBehind()
{
    const std::scoped_lock lock(m_mutex);
    if (m_error)
        std::rethrow_exception(m_error);
    return m_waitingBytes > mostWaitingBytes;
}

Output WriteBehind::finish(Job &job)
{
    std::unique_lock lock(m_mutex);
    m_drained.wait(lock, [this] { return !m_draining; });
    if (m_error)
        std::rethrow_exception(m_error);
    return m_receiver->finish(job);
}

} // namespace loopscope
