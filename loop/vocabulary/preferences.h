#pragma once

#include <loopscope/event.h>

#include <QByteArray>
#include <QString>

namespace loopscope {

/// What the window remembers from one run to the next. The API key is not part of it.
struct Preferences {
    QByteArray geometry{};
    QString theme = "system"; ///< Or "light" or "dark".
    Mode mode = Mode::Worker;
    QString file{};
    QString newsSource = "demo"; ///< Or "times", "times-rss" or "url".
    QString newsSection = "technology";
    QString newsUrl{};
    QString downloadFolder{};

    bool operator==(const Preferences &) const = default;
};

} // namespace loopscope
