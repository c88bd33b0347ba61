#pragma once

#include "loop/vocabulary/preferences.h"

namespace loopscope {

/// Whatever is missing or makes no sense keeps its default.
Preferences loadPreferences();
/// The feed's URL is stored without its credentials and keys.
void savePreferences(const Preferences &preferences);

} // namespace loopscope
