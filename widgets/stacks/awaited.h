#pragma once

#include <QTimer>

#include <functional>
#include <future>

namespace loopscope {

/// Hands the result of a future to the UI thread. It polls, so the thread that makes the result
/// needs to know of no object that might be gone by then.
template <class Result> class Awaited {
public:
    explicit Awaited(std::function<void(Result)> onReady)
    {
        m_timer.callOnTimeout([this, onReady = std::move(onReady)] {
            if (m_future.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
                m_timer.setInterval(std::min(m_timer.interval() + 1, slowestPoll));
                return;
            }
            m_timer.stop();
            onReady(m_future.get());
        });
    }

    /// In place of any that is still awaited.
    void await(std::future<Result> future)
    {
        m_future = std::move(future);
        m_timer.start(1);
    }
    bool isPending() const { return m_timer.isActive(); }

private:
    static constexpr int slowestPoll = 200; // ms

    std::future<Result> m_future;
    QTimer m_timer;
};

} // namespace loopscope
