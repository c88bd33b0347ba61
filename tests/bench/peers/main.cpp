// Usage: bench_peers [--json] [PATTERN]

#include "contender.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <benchmark/benchmark.h>

#include <sys/resource.h>

#include <cstdio>
#include <map>

using namespace loopscope::bench;

namespace {

constexpr int repetitions = 9;
constexpr auto oursEnlarged = "ours, enlarged";

struct Case {
    std::string name;
    int size;
    int enlargedSize; // to show that the cost of each stays flat
    double target;
};

std::vector<Case> allCases()
{
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    const int mostSockets = static_cast<int>(std::min<rlim_t>(50'000, files.rlim_cur - 100));
    return {{"post", 100'000, 1'000'000, 1.5},
            {"post_recorded_qt", 100'000, 1'000'000, 2.5},
            {"post_cross_thread", 100'000, 1'000'000, 0.8},
            {"worker_throughput", 100'000, 1'000'000, 0.8},
            {"worker_latency", 5000, 50'000, 1},
            {"timer_cancel", 100'000, 1'000'000, 3},
            {"timer_fire", 100'000, 1'000'000, 1.5},
            {"socket_round_trip", 5000, mostSockets, 0.9},
            {"download", 1, 0, 1}};
}

void enter(const Case &race, const Entry &entry, const std::string &library, int size)
{
    const auto run = [entry, size](benchmark::State &state) {
        while (state.KeepRunning())
            state.SetIterationTime(entry.run(size) / 1e9);
    };
    benchmark::RegisterBenchmark((race.name + ':' + library).c_str(), run)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions);
}

/// Keeps each library's median for each case.
class Medians : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context & /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            const QString name = QString::fromStdString(run.run_name.function_name);
            if (run.aggregate_name == "median")
                m_times[name.section(u':', 0, 0).toStdString()].insert(name.section(u':', 1),
                                                                       run.GetAdjustedRealTime());
        }
    }

    /// The case against its fastest peer.
    QJsonObject row(const Case &race) const
    {
        QJsonObject peers = m_times.at(race.name);
        const double ours = peers.take("ours").toDouble();
        const QJsonValue enlarged = peers.take(oursEnlarged);
        const QStringList names = peers.keys();
        const QString fastest = std::ranges::min(
            names, {}, [&](const QString &name) { return peers[name].toDouble(); });
        return {{"case", race.name.c_str()},
                {"ours_ns", ours},
                {"peer", fastest},
                {"peer_ns", peers[fastest]},
                {"ratio", peers[fastest].toDouble() / ours},
                {"target", race.target},
                {"peers_ns", peers},
                {"enlarged_size", race.enlargedSize},
                {"enlarged_ns", enlarged}};
    }

private:
    std::map<std::string, QJsonObject> m_times;
};

void print(const QJsonObject &row)
{
    const double ratio = row["ratio"].toDouble();
    const double target = row["target"].toDouble();
    std::printf("%s: %.2f times %s, target %.1f%s\n", qPrintable(row["case"].toString()), ratio,
                qPrintable(row["peer"].toString()), target, ratio < target ? ", MISSED" : "");
    std::printf("  %-18s %14.1f ns\n", "ours", row["ours_ns"].toDouble());
    if (const int size = row["enlarged_size"].toInt())
        std::printf("  ours at %-10d %14.1f ns\n", size, row["enlarged_ns"].toDouble());
    const QJsonObject peers = row["peers_ns"].toObject();
    for (const QString &name : peers.keys())
        std::printf("  %-18s %14.1f ns\n", qPrintable(name), peers[name].toDouble());
}

} // namespace

int main(int argc, char **argv)
{
    QStringList words(argv + 1, argv + argc);
    const bool json = words.removeOne("--json");
    std::vector<Case> cases = allCases();
    std::erase_if(cases, [&](const Case &race) {
        return !QString::fromStdString(race.name).contains(QRegularExpression(words.value(0)));
    });

    for (const auto &entries :
         {ourEntries(), qtEntries(), libuvEntries(), asioEntries(), downloadEntries()}) {
        for (const Entry &entry : entries) {
            const auto race = std::ranges::find(cases, entry.caseName, &Case::name);
            if (race != cases.end())
                enter(*race, entry, entry.library, race->size);
            if (race != cases.end() && entry.library == "ours" && race->enlargedSize > 0)
                enter(*race, entry, oursEnlarged, race->enlargedSize);
        }
    }

    std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::array options{argv[0], interleave.data()};
    int count = options.size();
    benchmark::Initialize(&count, options.data());
    Medians medians;
    if (!cases.empty())
        benchmark::RunSpecifiedBenchmarks(&medians);
    benchmark::ClearRegisteredBenchmarks(); // stops nginx

    QJsonArray rows;
    for (const Case &race : cases) {
        rows.append(medians.row(race));
        if (!json)
            print(medians.row(race));
    }
    if (json)
        std::fputs(QJsonDocument(rows).toJson().constData(), stdout);
}
