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

/// Milliseconds to wait for a condition: enough for a machine that is busy with other things.
constexpr int patience = 60'000;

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

// In place of the QTRY macros, which trip -Wconversion in Qt 6.8.
#define COMES_TRUE(condition) QTest::qWaitFor([&]() -> bool { return condition; }, patience)
#define AWAIT(condition) QVERIFY2(COMES_TRUE(condition), #condition)
#define AWAIT_TEXT(text, part)                                                                     \
    do {                                                                                           \
        if (!COMES_TRUE((text).contains(part)))                                                    \
            QFAIL(qPrintable(text));                                                               \
    } while (false)
