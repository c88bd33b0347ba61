#include "app/system/interrupt.h"
#include "app/watch/watched_program.h"
#include "commands.h"
#include "loop/vocabulary/wording.h"
#include "report.h"
#include "terminal.h"

#include <QJsonArray>

#include <csignal>

namespace loopscope {

int runHeadlessWatch(const CommandLine &line)
{
    std::optional<WatchedProgram> program;
    // The report comes when the program ends, so a signal meant for us goes on to it. One that
    // ignores the first, as a hung program may, is killed by the second.
    const Interrupt interrupt([&, first = true](int signal) mutable {
        const int toSend = std::exchange(first, false) ? signal : SIGKILL;
        QMetaObject::invokeMethod(
            QCoreApplication::instance(), [&program, toSend] { program->sendSignal(toSend); },
            Qt::QueuedConnection);
    });
    program.emplace(line.arguments);
    QObject::connect(&*program, &WatchedProgram::probeMissing,
                     [&] { terminal::printError(program->problem()); });
    QObject::connect(&*program, &WatchedProgram::ended, &QCoreApplication::quit);
    QCoreApplication::exec();
    return reportWatch(line, *program);
}

int reportWatch(const CommandLine &line, WatchedProgram &program)
{
    Recorder &trace = *program.recorder();
    trace.finish();
    const bool measured = program.problem().isEmpty();
    QString error = measured ? saveTraceIfAsked(line, trace) : program.problem();
    const Duration worst = trace.snapshot()->totals.worstStall;
    if (error.isEmpty() && line.maxStall && worst > *line.maxStall)
        error = WatchedProgram::tr("A stall of %1 ms is over the limit of %2 ms.")
                    .arg(toMilliseconds(worst), 0, 'f', 1)
                    .arg(toMilliseconds(*line.maxStall));

    if (line.json) {
        // An empty list would say that there were no stalls, which nobody knows.
        QJsonObject json = measured
                               ? reportJson(*trace.snapshot())
                               : QJsonObject{{"stalls", QJsonValue()}, {"worst_ms", QJsonValue()}};
        const std::optional<int> code = program.exitCode();
        json.insert(u"exit_code", code ? QJsonValue(*code) : QJsonValue());
        json.insert(u"error", error);
        terminal::printJson(json);
    } else if (measured) {
        if (program.exitCode())
            terminal::print(program.status());
        printStalls(trace.snapshot());
    }
    if (error.isEmpty())
        return program.exitCode().value_or(Success);
    terminal::printError(error);
    return Failed;
}

} // namespace loopscope
