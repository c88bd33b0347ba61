#pragma once

#include <QByteArray>

namespace loopscope {

/// A script of nested timers, promises and async functions that prints as it goes. All its timers
/// come to 1 ms, so its order does not depend on the speed of the machine.
QByteArray randomProgram(unsigned seed);

} // namespace loopscope
