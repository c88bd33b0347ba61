#pragma once

// How a viewer and the probe find each other. The probe connects to a Unix socket and sends trace
// JSON documents, each ended by a zero byte. It sends the first once the program's event loop runs.

namespace loopscope::probe {

constexpr const char *pluginKey = "loopscope";
constexpr const char *socketVariable = "LOOPSCOPE_PROBE_SOCKET";

// The viewer appends one entry to each of these, and the probe takes it off again.
constexpr const char *pluginsVariable = "QT_QPA_GENERIC_PLUGINS";
constexpr char pluginsSeparator = ',';
constexpr const char *pathVariable = "QT_PLUGIN_PATH";
constexpr char pathSeparator = ':';

} // namespace loopscope::probe
