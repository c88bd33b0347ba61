#pragma once

#include <QJsonObject>
#include <QString>

// All that the program prints goes through here, so that no text from a file or a server can steer
// the terminal with control characters.
namespace loopscope::terminal {

/// A line on standard output.
void print(const QString &text);
void printJson(const QJsonObject &object);
/// Why something printed on standard output was lost. Empty if nothing was.
QString outputError();
/// A line on standard error, after the program's name.
void printError(const QString &text);
/// On standard error. On a terminal each replaces the last, and an empty one clears it.
void printProgress(const QString &text);

} // namespace loopscope::terminal
