#pragma once

// Lets QCOMPARE print our values, and checks that say what they found.

#include <loopscope/event.h>

#include <QTest>

#include <string>

namespace QTest {

template <> inline char *toString(const std::string &text)
{
    return toString(QString::fromStdString(text));
}

#if QT_VERSION < QT_VERSION_CHECK(6, 6, 0)
template <> inline char *toString(const loopscope::Duration &time)
{
    return toString(QString::number(time.count()) + " ns");
}
#endif

} // namespace QTest

namespace loopscope {

inline QString asText(const std::string &text)
{
    return QString::fromStdString(text);
}

inline QString asText(const QString &text)
{
    return text;
}

inline QString asText(const QByteArray &text)
{
    return QString::fromUtf8(text);
}

/// JSON written with single quotes, because moc cannot read raw strings.
inline QByteArray json(QByteArray text)
{
    return text.replace('\'', '"');
}

} // namespace loopscope

#define VERIFY_TEXT(text, has, part)                                                               \
    do {                                                                                           \
        const QString found = asText(text);                                                        \
        QVERIFY2(found.contains(part) == (has), qPrintable(found));                                \
    } while (false)
#define VERIFY_HAS(text, part) VERIFY_TEXT(text, true, part)
#define VERIFY_LACKS(text, part) VERIFY_TEXT(text, false, part)
