#include "app/system/interrupt.h"
#include "app/watch/watched_program.h"
#include "commands.h"
#include "loop/vocabulary/wording.h"
#include "terminal.h"
#include "widgets/models/culprit_model.h"

#include <QJsonArray>

#include <csignal>

namespace loopscope {

namespace {

QJsonObject toJson(const Trace &trace)
{
    QJsonArray stalls;
    for (const Stall &stall : trace.stalls()) {
        stalls.append(QJsonObject{{"start_ms", toMilliseconds(stall.start - trace.totals().start)},
                                  {"duration_ms", toMilliseconds(stall.duration())},
                                  {"kind", kindName(stall.kind)},
                                  {"culprit", QString::fromStdString(stall.culprit)}});
    }
    return {{"stalls", stalls}, {"worst_ms", toMilliseconds(trace.totals().worstStall)}};
}

void printTable(const Trace &trace)
{
    const Totals &totals = trace.totals();
    if (totals.stalls == 0) {
        terminal::print(
            WatchedProgram::tr("No stalls of %1 or more.").arg(Wording::duration(stallThreshold)));
        return;
    }
    terminal::print(WatchedProgram::tr("Stalls: %1, worst %2, total %3.")
                        .arg(QString::number(totals.stalls), Wording::duration(totals.worstStall),
                             Wording::duration(totals.stalled)));
    CulpritModel table;
    table.setCulprits(rankCulprits(trace));
    constexpr std::array widths{9, 9, 8, 17, 0};
    for (int row = -1; row < table.rowCount(); ++row) {
        QString text;
        for (int column = 0; column < table.columnCount(); ++column) {
            const QVariant cell = row < 0 ? table.headerData(column, Qt::Horizontal)
                                          : table.data(table.index(row, column));
            text += cell.toString().simplified().leftJustified(
                widths.at(static_cast<std::size_t>(column)));
        }
        terminal::print(text);
    }
}

} // namespace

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
    SharedTrace &trace = *program.trace();
    trace.edit([](Trace &current) { current.finish(Clock::now()); });
    const bool measured = program.problem().isEmpty();
    QString error = measured ? saveTraceIfAsked(line, trace) : program.problem();
    const Duration worst = trace.read(&Trace::totals).worstStall;
    if (error.isEmpty() && line.maxStall && worst > *line.maxStall)
        error = WatchedProgram::tr("A stall of %1 ms is over the limit of %2 ms.")
                    .arg(toMilliseconds(worst), 0, 'f', 1)
                    .arg(toMilliseconds(*line.maxStall));

    if (line.json) {
        // An empty list would say that there were no stalls, which nobody knows.
        QJsonObject json = measured
                               ? trace.read(toJson)
                               : QJsonObject{{"stalls", QJsonValue()}, {"worst_ms", QJsonValue()}};
        const std::optional<int> code = program.exitCode();
        json.insert(u"exit_code", code ? QJsonValue(*code) : QJsonValue());
        json.insert(u"error", error);
        terminal::printJson(json);
    } else if (measured) {
        if (program.exitCode())
            terminal::print(program.status());
        trace.read(printTable);
    }
    if (error.isEmpty())
        return program.exitCode().value_or(Success);
    terminal::printError(error);
    return Failed;
}

} // namespace loopscope
