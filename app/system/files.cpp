#include "files.h"

#include "failure.h"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QStringDecoder>

namespace loopscope {

namespace {

struct Files {
    Q_DECLARE_TR_FUNCTIONS(Files)
};

} // namespace

void requireRegularOrAbsent(const QString &path)
{
    const QFileInfo info(path);
    if (info.isDir())
        throw Failure(Files::tr("%1 is a folder, not a file.").arg(path));
    if (info.exists() && !info.isFile())
        throw Failure(Files::tr("%1 is a pipe, device or socket, not a regular file.").arg(path));
}

FileStart readFileStart(const QString &path, qint64 limit)
{
    requireRegularOrAbsent(path);
    QFile file(path);
    FileStart start;
    if (file.open(QIODevice::ReadOnly)) {
        start.size = file.size();
        // Files in /proc claim to be empty.
        start.bytes = file.read((start.size > 0 ? std::min(start.size, limit) : limit) + 1);
    }
    if (file.error() != QFileDevice::NoError)
        throw Failure(Files::tr("Cannot read %1: %2.").arg(path, file.errorString()));
    start.whole = start.bytes.size() <= limit;
    start.bytes.truncate(limit);
    return start;
}

std::optional<QString> decodeText(const QByteArray &bytes, bool cut)
{
    const auto encoding = QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8);
    QStringDecoder decoder(encoding,
                           cut ? QStringDecoder::Flag::Default : QStringDecoder::Flag::Stateless);
    QString text = decoder(bytes);
    if (cut && !text.isEmpty() && text.back().isHighSurrogate())
        text.chop(1);
    // The decoder drops a lone last byte of UTF-16 without a word.
    const bool halfAUnit = !cut && encoding != QStringDecoder::Utf8 && bytes.size() % 2 != 0;
    if (decoder.hasError() || halfAUnit || !text.isValidUtf16() || text.contains(u'\0'))
        return std::nullopt;
    return text;
}

} // namespace loopscope
