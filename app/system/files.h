#pragma once

#include <QByteArray>
#include <QString>

#include <optional>

namespace loopscope {

struct FileStart {
    QByteArray bytes;
    bool whole = true;
    qint64 size = 0;
};

/// Up to `limit` bytes of a regular file. Throws `Failure` for anything else, without opening it,
/// because a pipe or a device could block for ever.
FileStart readFileStart(const QString &path, qint64 limit);

/// Throws `Failure` if something other than a regular file is at `path`.
void requireRegularOrAbsent(const QString &path);

/// UTF-8, or whatever a byte-order mark says. Nothing if the bytes are not such text.
/// If they were `cut`, half a character at their end is dropped.
std::optional<QString> decodeText(const QByteArray &bytes, bool cut = false);

} // namespace loopscope
