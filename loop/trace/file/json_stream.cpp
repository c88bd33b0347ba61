#include "json_stream.h"

#include <QJsonDocument>

#include <stdexcept>

namespace loopscope {

namespace {

constexpr qint64 bufferSize = 1 << 18;
constexpr qsizetype maxValueSize = 16'000'000;

/// Follows one value's brackets and quotes.
class Nesting {
public:
    /// How many of the characters belong to the value. Fewer than all only if it is complete.
    qsizetype take(QByteArrayView characters)
    {
        for (qsizetype index = 0; index < characters.size(); ++index) {
            const char character = characters.data()[index];
            if (m_inString) {
                m_inString = m_escaped || character != '"';
                m_escaped = !m_escaped && character == '\\';
                m_complete = !m_inString && m_depth == 0;
            } else if (character == '"') {
                m_inString = true;
            } else if (character == '{' || character == '[') {
                ++m_depth;
            } else if (m_depth == 0 && (character == ',' || character == '}' || character == ']')) {
                m_complete = true; // a number or a word, which this character follows
                return index;
            } else if (character == '}' || character == ']') {
                m_complete = --m_depth == 0;
            }
            if (m_complete)
                return index + 1;
        }
        return characters.size();
    }

    bool isComplete() const { return m_complete; }

private:
    qint64 m_depth = 0;
    bool m_inString = false;
    bool m_escaped = false;
    bool m_complete = false;
};

} // namespace

JsonStream::JsonStream(QIODevice &device) : m_device(device)
{
    if (fill() && m_buffer.startsWith("\xEF\xBB\xBF")) // a byte-order mark
        m_next = 3;
}

bool JsonStream::fill()
{
    if (m_next == m_buffer.size()) {
        m_buffer = m_device.read(bufferSize);
        m_next = 0;
    }
    return !m_buffer.isEmpty();
}

void JsonStream::seek(qint64 position)
{
    m_device.seek(position);
    m_next = m_buffer.size();
}

char JsonStream::peek()
{
    for (; fill(); ++m_next) {
        if (const char next = m_buffer.at(m_next);
            next != ' ' && next != '\n' && next != '\r' && next != '\t')
            return next;
    }
    return 0;
}

bool JsonStream::accept(char wanted)
{
    const bool found = peek() == wanted;
    m_next += found ? 1 : 0;
    return found;
}

void JsonStream::expect(char wanted)
{
    if (!accept(wanted))
        fail(tr("%1 is missing").arg(QLatin1Char(wanted)));
}

QByteArray JsonStream::readKey()
{
    if (peek() != '"')
        fail(tr("a name is missing"));
    QByteArray quoted;
    scanValue(&quoted);
    expect(':');
    return quoted.sliced(1).chopped(1);
}

QJsonObject JsonStream::readObject()
{
    QByteArray text;
    scanValue(&text);
    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (!document.isObject())
        fail(document.isNull() ? error.errorString() : tr("an object is missing"));
    return document.object();
}

void JsonStream::scanValue(QByteArray *text)
{
    peek();
    for (Nesting nesting; !nesting.isComplete();) {
        if (!fill())
            fail(tr("it ends too soon"));
        const QByteArrayView rest = QByteArrayView(m_buffer).sliced(m_next);
        const qsizetype taken = nesting.take(rest);
        m_next += taken;
        if (text && text->append(rest.first(taken)).size() > maxValueSize)
            fail(tr("a value is over the limit of %1 MB").arg(maxValueSize / 1'000'000));
    }
}

void JsonStream::fail(const QString &what) const
{
    throw std::runtime_error(tr("it is damaged or not JSON (%1, near byte %2)")
                                 .arg(what, QString::number(position()))
                                 .toStdString());
}

} // namespace loopscope
