#pragma once

#include "app/net/demo_server.h"
#include "loop/trace/recorder.h"

#include <loopscope/loop.h>
#include <loopscope/qt_driver.h>

#include <memory>

namespace loopscope {

/// A recorded loop on Qt's main thread that knows every task, and the demo server for them.
/// The window and `loopscope run` each have one.
class Session {
public:
    explicit Session(LoopOptions options = {});

    Loop &loop() { return m_loop; }
    const std::shared_ptr<Recorder> &recorder() const { return m_recorder; }

private:
    // Destroyed from the bottom up: the loop shuts down while all that its jobs use is still there.
    std::shared_ptr<Recorder> m_recorder;
    QtDriver m_driver;
    DemoServer m_demo;
    Loop m_loop;
};

} // namespace loopscope
