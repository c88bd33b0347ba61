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

/// A path from the user, as Qt must be given it: it would take ":a" for one of our resources.
/// Throws `Failure` if the name was not UTF-8, since Qt has then lost its bytes.
QString localPath(const QString &path);

/// A file that is built into the program, such as ":/hello.txt".
QByteArray readResource(const QString &path);

/// Up to `limit` bytes of a regular file. Throws `Failure` for anything else, without opening it,
/// because a pipe or a device could block for ever.
FileStart readFileStart(const QString &path, qint64 limit);

/// Throws `Failure` if something other than a regular file is at `path`.
void requireRegularOrAbsent(const QString &path);

/// UTF-8, or whatever a byte-order mark says. Nothing if the bytes are not such text.
/// If they were `cut`, half a character at their end is dropped.
std::optional<QString> decodeText(const QByteArray &bytes, bool cut = false);

/// Nothing if the charset is unknown, or the bytes are not text in it.
std::optional<QString> decodeCharset(const QByteArray &bytes, const QByteArray &charset);

/// At most `length` UTF-16 units from the start. A character keeps its accents and its other parts.
QString cutText(QStringView text, qsizetype length);

} // namespace loopscope
