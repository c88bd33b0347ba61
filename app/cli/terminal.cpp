#include "terminal.h"

#include <QJsonDocument>

#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace loopscope::terminal {

namespace {

bool isUnsafe(char16_t code)
{
    const bool control =
        QChar(code).category() == QChar::Other_Control && code != u'\n' && code != u'\t';
    const bool reordersText =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return control || reordersText;
}

// The escape is JSON's own, so inside a JSON string it keeps the value.
QByteArray escaped(const QString &text)
{
    QString safe;
    for (const QChar character : text) {
        if (isUnsafe(character.unicode()))
            safe += QString::asprintf("\\u%04x", character.unicode());
        else
            safe += character;
    }
    return safe.toUtf8();
}

int outputErrno = 0;

void write(std::FILE *stream, const QByteArray &bytes)
{
    const auto size = static_cast<std::size_t>(bytes.size());
    const bool whole =
        std::fwrite(bytes.constData(), 1, size, stream) == size && std::fflush(stream) == 0;
    if (!whole && stream == stdout && errno != EPIPE) // a reader may stop early, as `head` does
        outputErrno = errno;
}

} // namespace

void print(const QString &text)
{
    write(stdout, escaped(text.endsWith(u'\n') ? text : text + u'\n'));
}

void printJson(const QJsonObject &object)
{
    print(QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact)));
}

QString outputError()
{
    return outputErrno == 0 ? QString() : qt_error_string(outputErrno);
}

void printError(const QString &text)
{
    write(stderr, "loopscope: " + escaped(text) + '\n');
}

void printProgress(const QString &text)
{
    if (::isatty(STDERR_FILENO) != 0)
        write(stderr, "\r\x1b[K" + escaped(text));
    else if (!text.isEmpty())
        write(stderr, escaped(text) + '\n');
}

} // namespace loopscope::terminal
