#include "runtime.h"
#include "values.h"

#include <js/Array.h>
#include <js/CompilationAndEvaluation.h>
#include <js/Conversions.h>
#include <js/Exception.h>
#include <js/SourceText.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <map>
#include <utility>

namespace loopscope::engine {

namespace {

class SpiderMonkey final : public Engine, private Listener {
public:
    SpiderMonkey(Runtime &runtime, EngineHost &host)
        : m_runtime(runtime), m_context(runtime.context()), m_host(host),
          m_global(m_context, runtime.newGlobal()), m_entries(m_context)
    {
    }
    SpiderMonkey(const SpiderMonkey &) = delete;
    SpiderMonkey &operator=(const SpiderMonkey &) = delete;
    ~SpiderMonkey() override;

    bool setUp(const EngineSetup &setup);

    Thrown evaluate(std::string_view source) override;
    Thrown enter(const char *function, const ScriptValues &arguments) override;
    Thrown runMicrotask() override;
    Thrown unhandledRejection() override;
    void interrupt() override { JS_RequestInterruptCallback(m_context); }
    void interruptGently() override { JS_RequestInterruptCallbackCanWait(m_context); }
    bool holdsMoreThan(std::size_t bytes) override;

private:
    /// While it lives, this is the script that is running.
    class Inside {
    public:
        explicit Inside(SpiderMonkey &engine)
            : m_realm(engine.m_context, engine.m_global), m_runtime(engine.m_runtime),
              m_outer(std::exchange(m_runtime.listener, static_cast<Listener *>(&engine)))
        {
        }
        Inside(const Inside &) = delete;
        Inside &operator=(const Inside &) = delete;
        ~Inside() { m_runtime.listener = m_outer; }

    private:
        JSAutoRealm m_realm;
        Runtime &m_runtime;
        Listener *m_outer;
    };

    static SpiderMonkey &running();
    static bool callHost(JSContext *context, unsigned count, JS::Value *values);
    static bool enqueue(JSContext *context, unsigned count, JS::Value *values);
    static bool promiseState(JSContext *context, unsigned count, JS::Value *values);

    void jobQueued(JS::HandleObject job, JS::HandleObject site) override;
    void rejectionChanged(JS::HandleObject promise, bool handled) override;
    EngineHost &host() override { return m_host; }

    Thrown syntaxErrorIn(std::string_view source);
    Thrown thrownUnless(bool returned);
    ScriptError describe(JS::HandleValue thrown, JS::HandleObject stack);

    Runtime &m_runtime;
    JSContext *m_context;
    EngineHost &m_host;
    JS::PersistentRootedObject m_global;
    JS::PersistentRootedObject m_entries;
    std::deque<JS::PersistentRootedObject> m_microtasks;
    std::map<std::uint64_t, JS::PersistentRootedObject> m_rejected; // by the promise's number
};

SpiderMonkey::~SpiderMonkey()
{
    if (m_global)
        m_runtime.stopTracing(m_global);
    m_microtasks.clear();
    m_rejected.clear();
    m_entries = nullptr;
    m_global = nullptr;
    m_runtime.collectGarbage(); // now, and not in the middle of the next script's timings
}

// The prelude is a function. It takes the three native ones, which so stay out of a script's reach.
bool SpiderMonkey::setUp(const EngineSetup &setup)
{
    if (!m_global)
        return false;
    const JSAutoRealm realm(m_context, m_global);
    JS::RootedValueVector natives(m_context);
    for (const JSNative native : {&callHost, &enqueue, &promiseState}) {
        JSFunction *function = JS_NewFunction(m_context, native, 1, 0, nullptr);
        if (!function || !natives.append(JS::ObjectValue(*JS_GetFunctionObject(function))))
            return false;
    }
    JS::RootedValue prelude(m_context);
    JS::RootedValue entries(m_context);
    if (!engine::evaluate(m_context, "loopscope", setup.prelude, &prelude) ||
        !JS_CallFunctionValue(m_context, m_global, prelude, natives, &entries)) {
        JS_ClearPendingException(m_context);
        return false;
    }
    m_entries = &entries.toObject();
    return !setup.reportsFrames || m_runtime.trace(m_global);
}

// A script that needs `await` at its top level becomes the body of an async function, on the same
// lines. Any other stays a plain script, whose order of events is Node's.
Engine::Thrown SpiderMonkey::evaluate(std::string_view source)
{
    const Inside inside(*this);
    JS::RootedValue result(m_context);
    const Thrown error = syntaxErrorIn(source);
    if (!error)
        return thrownUnless(engine::evaluate(m_context, scriptFileName, source, &result));

    const std::string wrapped = std::string("(async function ") + wrapperName + "() {" +
                                std::string(source) + (source.ends_with('\n') ? "})" : "\n})");
    if (const Thrown other = syntaxErrorIn(wrapped)) {
        ScriptError real = error->message.find("await") != std::string::npos ? *other : *error;
        real.line = std::min(real.line, static_cast<int>(std::ranges::count(source, '\n')) + 1);
        return real;
    }
    JS::RootedValue promise(m_context);
    return thrownUnless(engine::evaluate(m_context, scriptFileName, wrapped, &result) &&
                        JS::Call(m_context, JS::UndefinedHandleValue, result,
                                 JS::HandleValueArray::empty(), &promise));
}

Engine::Thrown SpiderMonkey::syntaxErrorIn(std::string_view source)
{
    JS::CompileOptions options(m_context);
    options.setFileAndLine(scriptFileName, 1);
    JS::SourceText<mozilla::Utf8Unit> text;
    return thrownUnless(
        text.init(m_context, source.data(), source.size(), JS::SourceOwnership::Borrowed) &&
        JS::Compile(m_context, options, text));
}

Engine::Thrown SpiderMonkey::enter(const char *function, const ScriptValues &arguments)
{
    const Inside inside(*this);
    JS::RootedValueVector values(m_context);
    JS::RootedValue value(m_context);
    for (const ScriptValue &argument : arguments) {
        if (!toEngine(m_context, argument, &value) || !values.append(value))
            return thrownUnless(false);
    }
    return thrownUnless(JS_CallFunctionName(m_context, m_entries, function, values, &value));
}

Engine::Thrown SpiderMonkey::runMicrotask()
{
    const Inside inside(*this);
    const JS::RootedObject job(m_context, m_microtasks.front());
    m_microtasks.pop_front();
    JS::RootedValue unused(m_context);
    return thrownUnless(
        JS::Call(m_context, JS::UndefinedHandleValue, job, JS::HandleValueArray::empty(), &unused));
}

Engine::Thrown SpiderMonkey::unhandledRejection()
{
    if (m_rejected.empty())
        return {};
    const Inside inside(*this);
    const JS::RootedObject promise(m_context, m_rejected.begin()->second);
    const JS::RootedValue reason(m_context, JS::GetPromiseResult(promise));
    JS::RootedObject site(m_context, JS::GetPromiseResolutionSite(promise));
    if (placeIn(m_context, site).line == 0)
        site = JS::GetPromiseAllocationSite(promise);
    ScriptError error = describe(reason, site);
    error.isRejection = true;
    return error;
}

bool SpiderMonkey::holdsMoreThan(std::size_t bytes)
{
    if (m_runtime.bytesInUse() <= static_cast<double>(bytes))
        return false;
    m_runtime.collectGarbage();
    return m_runtime.bytesInUse() > static_cast<double>(bytes);
}

Engine::Thrown SpiderMonkey::thrownUnless(bool returned)
{
    JS::ExceptionStack thrown(m_context);
    if (returned || !JS_IsExceptionPending(m_context) ||
        !JS::StealPendingExceptionStack(m_context, &thrown))
        return {};
    return describe(thrown.exception(), thrown.stack());
}

// An `Error` knows where it was made. For anything else there is only the place that threw it.
ScriptError SpiderMonkey::describe(JS::HandleValue thrown, JS::HandleObject stack)
{
    ScriptError error{.message = "an exception that cannot be shown"};
    JS::RootedValue text(m_context);
    if (JS_CallFunctionName(m_context, m_entries, "describe", JS::HandleValueArray(thrown),
                            &text) &&
        text.isString())
        error.message = textOf(m_context, text.toString());
    JS_ClearPendingException(m_context);

    if (thrown.isObject()) {
        const JS::RootedObject object(m_context, &thrown.toObject());
        error.line = placeIn(m_context, JS::ExceptionStackOrNull(object)).line;
        // A syntax error and a job's failure have a line, but no stack.
        const JSErrorReport *report = JS_ErrorFromException(m_context, object);
        if (error.line == 0 && report && fileNameOf(*report) == scriptFileName)
            error.line = static_cast<int>(report->lineno);
    }
    if (error.line == 0)
        error.line = placeIn(m_context, stack).line;
    return error;
}

void SpiderMonkey::jobQueued(JS::HandleObject job, JS::HandleObject site)
{
    m_microtasks.emplace_back(m_context, job);
    const int line = placeIn(m_context, site).line;
    m_host.microtaskQueued(line > 0 ? line : currentPlace(m_context).line, {});
}

void SpiderMonkey::rejectionChanged(JS::HandleObject promise, bool handled)
{
    if (handled)
        m_rejected.erase(JS::GetPromiseID(promise));
    else
        m_rejected.try_emplace(JS::GetPromiseID(promise), m_context, promise);
}

SpiderMonkey &SpiderMonkey::running()
{
    return static_cast<SpiderMonkey &>(*Runtime::instance()->listener);
}

// host(name, ...values)
bool SpiderMonkey::callHost(JSContext *context, unsigned count, JS::Value *values)
{
    const JS::CallArgs call = JS::CallArgsFromVp(count, values);
    const std::string name = textOf(context, call[0].toString());
    ScriptValues arguments;
    for (unsigned index = 1; index < count; ++index)
        arguments.push_back(fromEngine(context, call[index]));
    try {
        const int line = name == "now" ? 0 : currentPlace(context).line;
        const ScriptValue result = running().m_host.call(name, arguments, line);
        return JS_CheckForInterrupt(context) && toEngine(context, result, call.rval());
    } catch (const std::exception &error) {
        JS_ReportErrorUTF8(context, "%s", error.what());
        return false;
    }
}

// enqueue(function, label)
bool SpiderMonkey::enqueue(JSContext *context, unsigned count, JS::Value *values)
{
    const JS::CallArgs call = JS::CallArgsFromVp(count, values);
    running().m_microtasks.emplace_back(context, &call[0].toObject());
    running().m_host.microtaskQueued(
        currentPlace(context).line,
        functionName(context, call[1].isString() ? call[1].toString() : nullptr));
    call.rval().setUndefined();
    return true;
}

// promiseState(object) gives [0] while pending, [1, value], [2, reason], or undefined.
bool SpiderMonkey::promiseState(JSContext *context, unsigned count, JS::Value *values)
{
    const JS::CallArgs call = JS::CallArgsFromVp(count, values);
    const JS::RootedObject promise(context, call[0].isObject() ? &call[0].toObject() : nullptr);
    call.rval().setUndefined();
    if (!promise || !JS::IsPromiseObject(promise))
        return true;
    const JS::PromiseState state = JS::GetPromiseState(promise);
    JS::RootedValueArray<2> parts(context);
    parts[0].setInt32(static_cast<int>(state));
    if (state != JS::PromiseState::Pending)
        parts[1].set(JS::GetPromiseResult(promise));
    JSObject *array = JS::NewArrayObject(context, parts);
    call.rval().setObjectOrNull(array);
    return array != nullptr;
}

} // namespace

} // namespace loopscope::engine

loopscope::Engine *loopscopeCreateEngine(loopscope::EngineHost &host,
                                         const loopscope::EngineSetup &setup)
{
    using namespace loopscope::engine;
    Runtime *runtime = Runtime::instance();
    if (!runtime)
        return nullptr;
    auto engine = std::make_unique<SpiderMonkey>(*runtime, host);
    return engine->setUp(setup) ? engine.release() : nullptr;
}
