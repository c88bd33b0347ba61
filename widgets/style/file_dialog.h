#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace loopscope {

struct PathQuestion {
    enum class Kind : std::uint8_t { Open, Save, Folder };

    QString title;
    Kind kind = Kind::Open;
    QString start{};
    QString filter{};
};

/// Returns at once: a dialog's `exec()` would nest a second event loop inside the first.
void askForPath(QWidget *parent, const PathQuestion &question,
                std::function<void(const QString &)> onChosen);

} // namespace loopscope
