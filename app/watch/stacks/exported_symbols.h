#pragma once

#include "symbols/protocol.h"

namespace loopscope::stacks {

/// The address in a process of a symbol that a module exports, or 0. This is quick, and does not
/// wait behind the helper, which may be busy with a large debug file.
std::uint64_t findExportedSymbol(const symbols::Mapping &code, const QByteArray &name);

} // namespace loopscope::stacks
