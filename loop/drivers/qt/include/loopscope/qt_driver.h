#pragma once

#include <loopscope/driver.h>

#include <memory>

namespace loopscope {

/// Runs the loop inside Qt's, on the thread that makes it; `QCoreApplication::exec()` is all that
/// it needs. It uses one posted event, one timer and a notifier per watch, and never polls.
class QtDriver : public Driver {
public:
    QtDriver();
    ~QtDriver() override;

    void wake() override;
    void setDeadline(std::optional<TimePoint> deadline) override;
    void setInterest(int descriptor, Interest interest) override;
    bool wait() override;
    bool hasHost() const override { return true; }

private:
    class Receiver;
    std::unique_ptr<Receiver> m_receiver;
};

} // namespace loopscope
