#pragma once

#include "app/system/failure.h"

#include <loopscope/event.h>

#include <QStringList>

#include <optional>
#include <vector>

namespace loopscope {

class UsageError : public Failure {
public:
    using Failure::Failure;
};

struct CommandLine {
    enum class Command : std::uint8_t {
        Window,
        Run,
        Script,
        Lesson,
        Open,
        Report,
        Watch,
        Help,
        Version
    };

    /// A known stall, and how long it may last.
    struct Allowance {
        QString text;
        Duration limit;
    };

    /// Throws `UsageError`. `words` starts with the program's name.
    static CommandLine parse(const QStringList &words);
    static QString helpText();

    bool needsDisplay() const
    {
        return command == Command::Window || command == Command::Open ||
               (command == Command::Watch && !headless);
    }

    Command command = Command::Window;
    QStringList arguments; ///< After the command.
    std::optional<Mode> mode;
    std::optional<Duration> cancelAfter;
    std::optional<Duration> maxStall;
    std::optional<Duration> maxStartup;
    std::optional<Duration> killStalled;
    std::vector<Allowance> allowances;
    bool ignoreStarved = false;
    std::optional<Duration> timeLimit;
    QString guess;
    QString newsUrl;
    QString output;
    QString trace;
    bool json = false;
    bool headless = false;
};

} // namespace loopscope
