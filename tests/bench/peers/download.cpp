#include "contender.h"
#include "tests/bench/nginx.h"

#include <sys/resource.h>

#include <filesystem>
#include <memory>
#include <optional>

namespace loopscope::bench {

namespace {

// Of the programs that have ended, so the server's is left out.
double cpuOfChildren()
{
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
}

} // namespace

std::vector<Entry> downloadEntries()
{
    // Started on first use, since most runs of single cases do not need its gibibyte.
    const auto timed = [server = std::make_shared<std::optional<Nginx>>()](const auto &download) {
        return [server, download](int /*size*/) {
            const Nginx &nginx = *server ? **server : server->emplace();
            const Cost start{readClock(), cpuOfChildren()};
            download(nginx.url(), nginx.target());
            const Cost cost{readClock() - start.wall, cpuOfChildren() - start.cpu};
            nginx.checkAndRemoveCopy();
            return cost;
        };
    };
    const auto program = std::filesystem::canonical("/proc/self/exe").replace_filename("loopscope");
    const auto ours = [program](const QString &url, const QString &file) {
        execute(program.c_str(), {"run", "download", url, "--output", file});
    };
    const auto curl = [](const QString &url, const QString &file) {
        execute("curl", {"--silent", "--fail", "-o", file, url});
        execute("sync", {file});
    };
    return {{"download", "ours", timed(ours)}, {"download", "curl and sync", timed(curl)}};
}

} // namespace loopscope::bench
