#pragma once

#include <string>

namespace loopscope::symbols {

/// A symbol's name as people say it: `Ledger::save`, with no parameters, template arguments, return
/// type or compiler's suffix.
std::string shortName(const std::string &symbol);

} // namespace loopscope::symbols
