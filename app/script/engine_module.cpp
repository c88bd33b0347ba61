#include "engine_module.h"

#include "app/system/failure.h"
#include "app/system/files.h"

#include <QCoreApplication>
#include <QLibrary>

namespace loopscope {

// SpiderMonkey is 30 MB of library, which a window that runs no script should not wait for.
std::unique_ptr<Engine> createEngine(EngineHost &host, bool reportsFrames)
{
    static const QByteArray prelude =
        readResource(":/script/console.js") + readResource(":/script/prelude.js");
    static const std::string source =
        "(function (host, enqueue, promiseState) {'use strict';" + prelude.toStdString() + "})";

    QLibrary module(QCoreApplication::applicationDirPath() + "/" LOOPSCOPE_BIN_TO_ENGINE);
    const auto create =
        reinterpret_cast<decltype(&loopscopeCreateEngine)>(module.resolve("loopscopeCreateEngine"));
    std::unique_ptr<Engine> engine(create ? create(host, {source, reportsFrames}) : nullptr);
    if (!engine)
        throw Failure(QCoreApplication::translate("Engine", "The script engine cannot start. %1")
                          .arg(create ? QString() : module.errorString())
                          .trimmed());
    return engine;
}

} // namespace loopscope
