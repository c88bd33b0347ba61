#pragma once

#include "module_code.h"

#include <functional>

namespace loopscope::symbols {

using CodeFinder = std::function<const ModuleCode &(const Mapping &)>;

/// The calls on a copied stack, innermost first. `mappings` are in order of address.
QList<Call> unwind(const QList<Mapping> &mappings, const Stack &stack, const CodeFinder &codeOf);

} // namespace loopscope::symbols
