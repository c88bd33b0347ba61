#pragma once

#include "engine.h"

#include <jsapi.h>
#include <jsfriendapi.h>

#include <js/GCAPI.h>
#include <js/Promise.h>

#include <optional>

namespace loopscope::engine {

/// What SpiderMonkey tells the script that is running.
class Listener {
public:
    virtual ~Listener() = default;

    /// `site` is the stack at the call of `then`, if that is what the job is for.
    virtual void jobQueued(JS::HandleObject job, JS::HandleObject site) = 0;
    virtual void rejectionChanged(JS::HandleObject promise, bool handled) = 0;
    virtual EngineHost &host() = 0;
};

/// SpiderMonkey itself, which can start only once in a process. Scripts share it, and each has a
/// global object of its own.
class Runtime final : private JS::JobQueue, private js::ScriptEnvironmentPreparer {
public:
    /// Null if it could not start.
    static Runtime *instance();

    Runtime();
    Runtime(const Runtime &) = delete;
    Runtime &operator=(const Runtime &) = delete;
    ~Runtime() override;

    JSContext *context() const { return m_context; }
    JSObject *newGlobal();

    /// Reports the calls and returns of the script in `global` to the listener's host.
    bool trace(JS::HandleObject global);
    void stopTracing(JS::HandleObject global);

    /// Garbage included.
    double bytesInUse();
    void collectGarbage();

    Listener *listener = nullptr;

private:
    bool start();
    bool callTracer(const char *function, JS::HandleObject global);

    void invoke(JS::HandleObject global, Closure &closure) override;

    JSObject *getIncumbentGlobal(JSContext *context) override;
    bool enqueuePromiseJob(JSContext *context, JS::HandleObject promise, JS::HandleObject job,
                           JS::HandleObject site, JS::HandleObject global) override;
    js::UniquePtr<SavedJobQueue> saveJobQueue(JSContext *context) override;
    // The host runs the jobs. Only the tracer's hooks ask for these, and they queue none.
    void runJobs(JSContext * /*context*/) override {}
    bool empty() const override { return true; }
#if MOZJS_MAJOR_VERSION >= 128
    bool isDrainingStopped() const override { return false; }
#endif

    JSContext *m_context = nullptr;
    bool m_isReady = false;
    std::optional<JS::AutoDisableGenerationalGC> m_noNursery;
    JS::PersistentRootedObject m_tools; ///< A global object that no script can reach.
    JS::PersistentRootedObject m_memory;
};

} // namespace loopscope::engine
