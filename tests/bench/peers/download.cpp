#include "contender.h"
#include "tests/bench/nginx.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace loopscope::bench {

std::vector<Entry> downloadEntries()
{
    // Started on first use, since most runs of single cases do not need its gibibyte.
    const auto timed = [server = std::make_shared<std::optional<Nginx>>()](const auto &download) {
        return [server, download](int /*size*/) {
            const Nginx &nginx = *server ? **server : server->emplace();
            const double start = readClock();
            download(nginx.url(), nginx.target());
            const double time = readClock() - start;
            nginx.checkAndRemoveCopy();
            return time;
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
