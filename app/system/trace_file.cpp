#include "trace_file.h"

#include "failure.h"
#include "files.h"
#include "loop/trace/file/trace_json.h"
#include "pending_file.h"

#include <QFileInfo>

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

void saveTrace(const Records &records, const QString &path)
{
    requireRegularOrAbsent(path);
    PendingFile file(path);
    file.write(toTraceJson(records));
    file.publish();
}

Records loadTrace(const QString &path)
{
    const QString cannotOpen =
        QCoreApplication::translate("TraceFile", "Cannot open the trace %1: %2.");
    if (QFileInfo(path).size() > maxTraceBytes)
        throw Failure(cannotOpen.arg(
            path, QCoreApplication::translate("TraceFile", "it is larger than the limit of %1 MB")
                      .arg(maxTraceBytes / 1'000'000)));
    const FileStart file = readFileStart(path, maxTraceBytes);
    try {
        return fromTraceJson(file.bytes);
    } catch (const std::runtime_error &error) {
        throw Failure(cannotOpen.arg(path, error.what()));
    }
}

} // namespace loopscope
