#pragma once

#include "widgets/live/live_surface.h"

#include <array>

namespace loopscope {

/// Two runs, one above the other, on one time axis that starts with each.
class ComparisonView : public LiveSurface {
    Q_OBJECT

public:
    struct Run {
        QString caption;
        QString figure;                     ///< Its result, once it has one.
        std::shared_ptr<SharedTrace> trace; ///< Null until it starts.
    };

    ComparisonView();

    void setRuns(const std::array<Run, 2> &runs);
};

} // namespace loopscope
