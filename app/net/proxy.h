#pragma once

#include <QUrl>

namespace loopscope {

/// The proxy that the environment offers libcurl for this address, with its port. Empty if there is
/// none. `no_proxy` may still make libcurl pass it by.
QUrl proxyOffered(const QUrl &site);

/// Whether a connection to `port` was one to that proxy, which libcurl tells only from 8.7 on.
bool wentThrough(const QUrl &proxy, const QUrl &site, int port);

} // namespace loopscope
