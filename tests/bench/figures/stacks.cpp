#include "app/watch/watched_program.h"
#include "figures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTimer>

#include <cstdio>

namespace loopscope::bench {

namespace {

constexpr int rounds = 9;
volatile std::uint64_t sink;

/// The same work every time, which takes a few milliseconds a unit.
[[gnu::always_inline]] inline void work(int units)
{
    std::uint64_t state = sink | 1;
    for (long step = 0; step < units * 1'000'000L; ++step) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
    }
    sink = state;
}

[[gnu::noinline]] void threeQuarters()
{
    work(3);
}

[[gnu::noinline]] void oneQuarter()
{
    work(1);
}

QStringList patient()
{
    return {QCoreApplication::applicationFilePath(), "--compute"};
}

struct Run {
    double milliseconds;
    QByteArray output;
};

Run runUnder(const QStringList &tool)
{
    const QStringList command = tool + patient();
    QProcess process;
    process.start(command.first(), command.mid(1));
    process.waitForFinished(-1);
    const QByteArrayList parts = process.readAllStandardError().split('=');
    if (process.exitCode() != 0 || parts.size() < 3)
        throw std::runtime_error("the computation failed under " + tool.value(0).toStdString());
    return {parts[1].toDouble(), process.readAllStandardOutput()};
}

double largerShare(const QByteArray &report)
{
    double larger = 0;
    double smaller = 0;
    for (const QJsonValue stall : QJsonDocument::fromJson(report)[u"stalls"].toArray()) {
        for (const QJsonValue stack : stall[u"stacks"].toArray()) {
            const QByteArray frames = QJsonDocument(stack[u"frames"].toArray()).toJson();
            larger += frames.contains("threeQuarters") ? stack[u"ms"].toDouble() : 0;
            smaller += frames.contains("oneQuarter") ? stack[u"ms"].toDouble() : 0;
        }
    }
    return 100 * larger / (larger + smaller);
}

/// Until the history that the window draws from has a stack for the stall under way.
double millisecondsToFirstStack()
{
    WatchedProgram program({.command = patient()});
    std::optional<Duration> delay;
    while (!program.exitCode()) {
        runFor(2ms);
        const Snapshot run = program.recorder()->snapshot();
        if (const Stall stall = run->stalls.empty() ? Stall{} : run->stalls.back();
            !delay && stall.profile && !stall.profile->stacks.empty())
            delay = Clock::now() - stall.start;
    }
    if (!delay)
        throw std::runtime_error("no stack came");
    return toMilliseconds(*delay);
}

} // namespace

int runComputation()
{
    QTimer::singleShot(100ms, [] {
        const TimePoint start = Clock::now();
        for (int round = 0; round < 150; ++round) {
            threeQuarters();
            oneQuarter();
        }
        std::fprintf(stderr, "=%f=", toMilliseconds(Clock::now() - start));
        QCoreApplication::quit();
    });
    return QCoreApplication::exec();
}

void measureStacks()
{
    const QTemporaryDir folder;
    const bool hasPerf = !QStandardPaths::findExecutable("perf").isEmpty();
    const QStringList perf{
        "perf", "record", "-q",           "-N",    "-e", "cpu-clock",
        "-F",   "250",    "--call-graph", "dwarf", "-o", folder.filePath("perf.data"),
        "--"};
    std::vector<double> sampled;
    std::vector<double> underPerf;
    std::vector<double> errors;
    std::vector<double> delays;
    for (int round = 0; round < rounds; ++round) {
        const double plain = runUnder({}).milliseconds;
        const Run watched = runUnder({builtProgram(), "watch", "--headless", "--json", "--"});
        sampled.push_back(100 * (watched.milliseconds / plain - 1));
        errors.push_back(std::abs(largerShare(watched.output) - 75));
        if (hasPerf)
            underPerf.push_back(100 * (runUnder(perf).milliseconds / plain - 1));
        delays.push_back(millisecondsToFirstStack());
    }
    report("a computation is slower when sampled by", median(sampled), "%", "under 2");
    if (hasPerf)
        report("and under perf at the same rate by", median(underPerf), "%");
    else
        std::puts("  perf is not installed, so there is no figure for it");
    report("error in a split of 75 to 25", median(errors), "points", "under 5");
    report("from a stall's start to its first stack", median(delays), "ms", "under 300");
}

} // namespace loopscope::bench
