#pragma once

namespace loopscope {

/// Sets up libcurl, signals and limits. Call it once, before any thread starts.
void prepareProcess();

/// Takes back what a child would inherit from `prepareProcess()`. Safe between fork and exec.
void restoreInheritance();

} // namespace loopscope
