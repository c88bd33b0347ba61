#pragma once

#include "loop/trace/trace.h"

#include <QCoreApplication>
#include <QStringList>

#include <array>

namespace loopscope {

/// Where each unfinished job is in the loop at this moment.
struct QueueScene {
    Q_DECLARE_TR_FUNCTIONS(QueueScene)

public:
    enum Place : std::uint8_t {
        Timers,
        Events,
        Handler,
        Sockets,
        Workers,
        Completions,
        PlaceCount
    };

    struct Box {
        QString title;
        QString fill;     ///< "3 of 1000"
        double share = 0; ///< Of its capacity.
        QStringList jobs; ///< The first few.
        int count = 0;
        QString whenEmpty;
    };

    static QueueScene build(const Trace &trace);

    std::array<Box, PlaceCount> boxes;
    QString caption;
};

} // namespace loopscope
