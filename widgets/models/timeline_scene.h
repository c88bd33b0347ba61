#pragma once

#include "viewport.h"

#include <QCoreApplication>
#include <QString>

#include <vector>

namespace loopscope {

/// A stretch of a trace as bars, in pixels from the left of the plot. Bars that would fall on the
/// same pixels are left out, so its size depends on the width and not on the trace.
struct TimelineScene {
    Q_DECLARE_TR_FUNCTIONS(TimelineScene)

public:
    enum class Kind : std::uint8_t { Brief, Frozen, Waiting, Worker, Socket, Timer, Paused };

    struct Bar {
        Kind kind = Kind::Brief;
        TimeRange time{};
        JobId job = Span::noJob;
        double left = 0;
        double right = 0;
        int row = 0;
        QString label{};
        /// How much of its width was really taken: a bar is never too narrow to see.
        double fill = 1;
    };

    struct Lane {
        QString name;
        std::vector<Bar> bars{}; ///< Later ones are drawn on top.
        int rows = 1;            ///< Bars that overlap in time are stacked.
    };

    /// `selected` is never left out.
    static TimelineScene build(const Trace &trace, TimeRange range, double width,
                               JobId selected = Span::noJob);
    /// The bar's job, kind and length, for a tooltip.
    static QString describe(const Trace &trace, const Bar &bar);

    /// The top bar within three pixels of `x`. `depth` runs from 0 to 1 down the lane.
    const Bar *barAt(std::size_t lane, double x, double depth) const;

    std::vector<Lane> lanes;
    std::vector<Bar> bands; ///< Stalls and pauses, which concern every lane.
    TimeRange range;
    TimePoint origin;
};

} // namespace loopscope
