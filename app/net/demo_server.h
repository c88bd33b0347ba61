#pragma once

#include "exchange.h"
#include "http_server.h"

#include <optional>

namespace loopscope {

/// Serves invented stories and a generated file, so that everything works with no network.
class DemoServer {
public:
    enum class Content : std::uint8_t { News, File };

    DemoServer();

    /// The request for a target that names the demo, and nothing for any other. Those are the empty
    /// target and "demo:" with "normal", "slow", "stalling", "failing" or a time in milliseconds.
    /// Throws `Failure` for an unknown preset. Any thread.
    std::optional<HttpRequest> request(Content content, const QString &target) const;

private:
    HttpServer m_server;
};

} // namespace loopscope
