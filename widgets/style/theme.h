#pragma once

#include <QString>

class QWidget;

namespace loopscope {

/// Gives the program the "light" or "dark" palette, or whichever the "system" leans to, and styles
/// `window` to match.
void applyTheme(const QString &theme, QWidget &window);

} // namespace loopscope
