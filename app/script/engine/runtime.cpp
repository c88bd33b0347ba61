#include "runtime.h"

#include "values.h"

#include <js/ContextOptions.h>
#include <js/Debug.h>
#include <js/Initialization.h>
#include <js/Principals.h>

#include <limits>

namespace loopscope::engine {

namespace {

constexpr std::size_t stackBytes = 1UL << 20;
// Parsing cannot be interrupted, and its memory is not counted.
constexpr std::size_t longestEval = 1'000'000;

// SpiderMonkey's Debugger sees every function begin and end, so scripts run just as written.
// The numbers and the top level's name are those of `ScriptStep`.
constexpr std::string_view tracer = R"(
const [Call, Resume, Return, Suspend, Throw] = [1, 2, 3, 4, 5];
const debuggers = new Map();

const lineOf = frame => frame?.script?.url === 'script'
    ? frame.script.getOffsetMetadata(frame.offset).lineNumber : 0;
const nameOf = ({ type, script }) =>
    type === 'global' || script.displayName === '$script' ? '(script)' : script.displayName ?? '';
const isWrapper = ({ type, script }) =>
    type === 'global' && script.source.text.startsWith('(async function $script');

function left(how) {
    if (how)
        report('throw' in how ? Throw : how.await || how.yield ? Suspend : Return,
               nameOf(this), lineOf(this), 0);
}

function entered(frame) {
    if (frame.script?.url !== 'script' || isWrapper(frame))
        return;
    const resumes = frame.onPop !== undefined;
    const line = resumes ? lineOf(frame) : frame.script.startLine;
    if (report(resumes ? Resume : Call, nameOf(frame), line, lineOf(frame.older)))
        frame.onPop = left;
    else
        this.onEnterFrame = undefined;
}

function trace(global) {
    const watcher = new Debugger(global);
    watcher.onEnterFrame = entered;
    debuggers.set(global, watcher);
}

function stopTracing(global) {
    debuggers.get(global)?.removeAllDebuggees();
    debuggers.delete(global);
}
)";

constexpr JSClass globalClass{
    "global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps, nullptr, nullptr, nullptr};

Listener *listenerOf(JSContext *context)
{
    return static_cast<Runtime *>(JS_GetContextPrivate(context))->listener;
}

bool report(JSContext *context, unsigned count, JS::Value *values)
{
    const JS::CallArgs call = JS::CallArgsFromVp(count, values);
    Listener *listener = listenerOf(context);
    call.rval().setBoolean(
        listener &&
        listener->host().frameChanged({.kind = static_cast<ScriptStep::Kind>(call[0].toNumber()),
                                       .function = functionName(context, call[1].toString()),
                                       .line = static_cast<int>(call[2].toNumber()),
                                       .callerLine = static_cast<int>(call[3].toNumber())}));
    return true;
}

bool interrupted(JSContext *context)
{
    Listener *listener = listenerOf(context);
    if (!listener || listener->host().interrupted(currentPlace(context)))
        return true;
    JS_RequestInterruptCallback(context); // so that whatever runs next ends too
    return false;
}

void rejectionChanged(JSContext *context, bool /*muted*/, JS::HandleObject promise,
                      JS::PromiseRejectionHandlingState state, void * /*data*/)
{
    if (Listener *listener = listenerOf(context))
        listener->rejectionChanged(promise, state == JS::PromiseRejectionHandlingState::Handled);
}

bool mayEvaluate(JSContext * /*context*/, JS::RuntimeCode /*kind*/, JS::HandleString code)
{
    return code && JS_GetStringLength(code) <= longestEval;
}

} // namespace

Runtime *Runtime::instance()
{
    static Runtime runtime;
    return runtime.m_isReady ? &runtime : nullptr;
}

Runtime::Runtime()
{
    if (JS_Init())
        m_context = JS_NewContext(std::numeric_limits<std::uint32_t>::max());
    m_isReady = m_context && start();
}

Runtime::~Runtime()
{
    m_memory.reset();
    m_tools.reset();
    m_noNursery.reset();
    if (m_context)
        JS_DestroyContext(m_context);
    if (JS_IsInitialized())
        JS_ShutDown();
}

bool Runtime::start()
{
    static constexpr JSSecurityCallbacks security{&mayEvaluate, nullptr};
    JS_SetContextPrivate(m_context, this);
    // The baseline compiler is fast enough. The optimising ones are where most engine bugs lie.
    JS_SetGlobalJitCompilerOption(m_context, JSJITCOMPILER_ION_ENABLE, 0);
    JS::ContextOptionsRef(m_context).setAsmJS(false).setWasm(false);
    JS_SetNativeStackQuota(m_context, stackBytes);
    JS_SetSecurityCallbacks(m_context, &security);
    JS::SetJobQueue(m_context, this);
    js::SetScriptEnvironmentPreparer(m_context, this);
    JS::SetPromiseRejectionTrackerCallback(m_context, &rejectionChanged);
    if (!JS_AddInterruptCallback(m_context, &interrupted) || !JS::InitSelfHostedCode(m_context))
        return false;
    // What young objects hold, such as the elements of a growing array, would not be counted.
    m_noNursery.emplace(m_context);

    m_tools.init(m_context, newGlobal());
    if (!m_tools)
        return false;
    const JSAutoRealm realm(m_context, m_tools);
    m_memory.init(m_context, js::gc::NewMemoryInfoObject(m_context));
    JS::RootedValue unused(m_context);
    return m_memory && JS_DefineDebuggerObject(m_context, m_tools) &&
           JS_DefineFunction(m_context, m_tools, "report", &report, 4, 0) &&
           evaluate(m_context, "tracer", tracer, &unused);
}

JSObject *Runtime::newGlobal()
{
    return JS_NewGlobalObject(m_context, &globalClass, nullptr, JS::DontFireOnNewGlobalHook,
                              JS::RealmOptions());
}

bool Runtime::trace(JS::HandleObject global)
{
    return callTracer("trace", global);
}

void Runtime::stopTracing(JS::HandleObject global)
{
    callTracer("stopTracing", global);
}

bool Runtime::callTracer(const char *function, JS::HandleObject global)
{
    const JSAutoRealm realm(m_context, m_tools);
    JS::RootedValue argument(m_context, JS::ObjectValue(*global));
    JS::RootedValue unused(m_context);
    const bool called =
        JS_WrapValue(m_context, &argument) &&
        JS_CallFunctionName(m_context, m_tools, function, JS::HandleValueArray(argument), &unused);
    JS_ClearPendingException(m_context);
    return called;
}

double Runtime::bytesInUse()
{
    const JSAutoRealm realm(m_context, m_tools);
    double bytes = 0;
    for (const char *kind : {"gcBytes", "mallocBytes"}) {
        JS::RootedValue value(m_context);
        if (JS_GetProperty(m_context, m_memory, kind, &value) && value.isNumber())
            bytes += value.toNumber();
    }
    JS_ClearPendingException(m_context); // the getters too may find the stack full
    return bytes;
}

void Runtime::collectGarbage()
{
    JS_GC(m_context);
}

// SpiderMonkey reports an error of the tracer's here, which is that a hook found the stack full.
// The script is about to find that out for itself.
void Runtime::invoke(JS::HandleObject global, Closure &closure)
{
    const JSAutoRealm realm(m_context, global);
    closure(m_context);
    JS_ClearPendingException(m_context);
}

JSObject *Runtime::getIncumbentGlobal(JSContext *context)
{
    return JS::CurrentGlobalOrNull(context);
}

bool Runtime::enqueuePromiseJob(JSContext * /*context*/, JS::HandleObject /*promise*/,
                                JS::HandleObject job, JS::HandleObject site,
                                JS::HandleObject /*global*/)
{
    if (listener)
        listener->jobQueued(job, site);
    return true;
}

js::UniquePtr<JS::JobQueue::SavedJobQueue> Runtime::saveJobQueue(JSContext * /*context*/)
{
    return js::MakeUnique<SavedJobQueue>();
}

} // namespace loopscope::engine
