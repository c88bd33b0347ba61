#pragma once

// The seam between the program and the module that holds SpiderMonkey. Only plain values cross it.

#include "loop/trace/profile.h"
#include "loop/trace/script_records.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace loopscope {

/// `undefined`, and any object, arrives as the first kind.
using ScriptValue = std::variant<std::monostate, bool, double, std::string>;
using ScriptValues = std::vector<ScriptValue>;

/// An exception that nobody caught.
struct ScriptError {
    std::string message{};
    int line = 0;
    bool isRejection = false;
};

/// What an engine asks of the program, from inside a script.
class EngineHost {
public:
    virtual ~EngineHost() = default;

    /// A call of `host()` in prelude.js. An exception becomes an `Error` in the script.
    virtual ScriptValue call(const std::string &name, const ScriptValues &arguments, int line) = 0;
    virtual void microtaskQueued(int line, const std::string &label) = 0;
    /// A function was entered or left. False asks to hear of no more.
    virtual bool frameChanged(ScriptStep step) = 0;
    /// Follows `Engine::interrupt()`. False ends the script at once: no `catch` or `finally` runs.
    virtual bool interrupted(const Frame &where) = 0;
};

/// The world of one script: a global object with the language's built-ins, and what the prelude
/// adds. All engines belong to one thread.
class Engine {
public:
    /// Nothing if the code returned, or if the host ended it.
    using Thrown = std::optional<ScriptError>;

    virtual ~Engine() = default;

    virtual Thrown evaluate(std::string_view source) = 0;
    /// Calls one of the functions that the prelude gave back.
    virtual Thrown enter(const char *function, const ScriptValues &arguments) = 0;
    /// Runs the oldest. There must be one.
    virtual Thrown runMicrotask() = 0;
    /// The oldest rejected promise that has no handler.
    virtual Thrown unhandledRejection() = 0;

    /// Has the running script call `EngineHost::interrupted()` soon. Any thread.
    virtual void interrupt() = 0;
    /// Likewise, but it lets a regular expression finish, which would otherwise have to start over.
    virtual void interruptGently() = 0;
    /// Whether scripts hold more than this, garbage aside.
    virtual bool holdsMoreThan(std::size_t bytes) = 0;
};

struct EngineSetup {
    std::string_view prelude;
    bool reportsFrames = true;
};

} // namespace loopscope

/// The module's only export. It gives null if the engine cannot start; the caller owns the rest.
extern "C" [[gnu::visibility("default")]] loopscope::Engine *
loopscopeCreateEngine(loopscope::EngineHost &host, const loopscope::EngineSetup &setup);
