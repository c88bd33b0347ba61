#include "trace_file.h"

#include "failure.h"
#include "files.h"
#include "loop/trace/file/trace_json.h"
#include "pending_file.h"

#include <QFile>

namespace loopscope {

namespace {

// Above the largest trace that can be saved.
constexpr qint64 maxTraceBytes = 400'000'000;

} // namespace

void requireTraceWritable(const QString &path)
{
    requireRegularOrAbsent(path);
    const PendingFile trial(path);
}

void saveTrace(const History &history, const QString &path)
{
    requireRegularOrAbsent(path);
    PendingFile file(path);
    writeTraceJson(history, [&file](const QByteArray &piece) { file.write(piece); });
    file.publish();
}

History loadTrace(const QString &path)
{
    const QString cannotOpen =
        QCoreApplication::translate("TraceFile", "Cannot open the trace %1: %2.");
    requireRegularOrAbsent(path);
    QFile file(localPath(path));
    if (!file.open(QIODevice::ReadOnly))
        throw Failure(cannotOpen.arg(path, file.errorString()));
    if (file.size() > maxTraceBytes)
        throw Failure(cannotOpen.arg(
            path, QCoreApplication::translate("TraceFile", "it is larger than the limit of %1 MB")
                      .arg(maxTraceBytes / 1'000'000)));
    try {
        return readTraceJson(file);
    } catch (const std::runtime_error &error) {
        throw Failure(cannotOpen.arg(path, error.what()));
    }
}

} // namespace loopscope
