#pragma once

#include "loop/trace/records.h"

#include <QStringList>

namespace loopscope {

/// Call it once, before any thread starts.
void rememberCommandLine(const QStringList &words);

/// For a run that begins now, of `command` or else of our own command line.
RunInfo describeRun(const QStringList &command = {});

/// The words, with "…" for whatever may be secret: the value of an option or a variable that is
/// named like a secret, and all of a URL but its host.
QStringList withoutSecrets(const QStringList &command);

} // namespace loopscope
