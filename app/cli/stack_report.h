#pragma once

// What the command line says of stalls' profiles.

#include "loop/trace/history.h"

#include <QJsonObject>

namespace loopscope {

/// Adds the fields of a profile to a stall's JSON.
void addProfileJson(QJsonObject &json, const History &history, const Stall &stall);

/// A sentence and a short stack for the worst stall of each of the worst culprits, and for a slow
/// start-up.
void printWorstStacks(const History &history);

} // namespace loopscope
