#pragma once

#include "engine/engine.h"

namespace loopscope {

/// Loads the engine's module if this is its first use. Throws `Failure` if it cannot start.
std::unique_ptr<Engine> createEngine(EngineHost &host, bool reportsFrames);

} // namespace loopscope
