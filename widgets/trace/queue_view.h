#pragma once

#include "widgets/live/live_surface.h"

namespace loopscope {

/// A diagram of the loop with the real jobs in it. It too goes on through a freeze, which is the
/// only time that a running handler can be seen.
class QueueView : public LiveSurface {
    Q_OBJECT

public:
    QueueView();

    void setTrace(const std::shared_ptr<SharedTrace> &trace);
    /// Brings the text for screen readers up to date.
    void refresh();

private:
    std::shared_ptr<SharedTrace> m_trace;
};

} // namespace loopscope
