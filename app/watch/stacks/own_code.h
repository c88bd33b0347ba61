#pragma once

// Tells the program's own code from its libraries', by where the files lie.

#include "loop/trace/profile.h"

#include <string>

namespace loopscope::stacks {

/// `program` is the path of the process's executable.
bool isOwnModule(const std::string &path, const std::string &program);

/// For a frame in an own module, into which libraries' templates and moc's output are compiled too.
bool isOwnFunction(const Frame &frame);

bool isOwnScript(const std::string &file);

} // namespace loopscope::stacks
