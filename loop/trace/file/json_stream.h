#pragma once

#include <QByteArray>
#include <QCoreApplication>
#include <QIODevice>
#include <QJsonObject>

namespace loopscope {

/// Walks the outer levels of a JSON text that may be too large to hold. It only finds where values
/// end; Qt parses them. Its functions throw `std::runtime_error` if the text is damaged.
class JsonStream {
    Q_DECLARE_TR_FUNCTIONS(JsonStream)

public:
    explicit JsonStream(QIODevice &device);

    /// The next character that is not white space, or 0 at the end.
    char peek();
    /// Passes over it if it is `wanted`.
    bool accept(char wanted);
    void expect(char wanted);
    /// A member's name and the colon after it. Escapes are left as they are.
    QByteArray readKey();
    QJsonObject readObject();
    void skipValue() { scanValue(nullptr); }

    qint64 position() const { return m_device.pos() - (m_buffer.size() - m_next); }
    void seek(qint64 position);
    [[noreturn]] void fail(const QString &what) const;

private:
    bool fill();
    void scanValue(QByteArray *text);

    QIODevice &m_device;
    QByteArray m_buffer;
    qsizetype m_next = 0;
};

} // namespace loopscope
