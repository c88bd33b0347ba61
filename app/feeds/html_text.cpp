// libxml2's HTML parser would swallow a tag that is only mentioned, and what follows a stray "<".
// So only its knowledge of elements and entities is used here.

#include "html_text.h"

#include "feed_builder.h"

#include <QRegularExpression>
#include <QSet>

#include <libxml/HTMLparser.h>

namespace loopscope {

namespace {

// No branch reads past the next "<" or comment, which keeps a search linear.
const QRegularExpression &tokenPattern()
{
    static const QRegularExpression pattern(
        R"(<(/?)([a-zA-Z][a-zA-Z0-9:-]*+)([\s/](?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+)?>)"
        R"(|&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});)"
        R"(|<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->)");
    return pattern;
}

enum Group : std::uint8_t { Slash = 1, Name, Attributes, Entity };

const htmlElemDesc *describe(const char *tagName)
{
    return htmlTagLookup(reinterpret_cast<const xmlChar *>(tagName));
}

QByteArray nameOf(const QRegularExpressionMatch &token)
{
    return token.capturedView(Name).toLatin1().toLower();
}

// Empty if it stands for nothing.
QString readReference(const QString &reference)
{
    if (!reference.startsWith(u'#'))
        return htmlEntity(reference.toLatin1().constData());
    const bool hex = reference[1].toLower() == u'x';
    const char32_t code = reference.sliced(hex ? 2 : 1).toUInt(nullptr, hex ? 16 : 10);
    const bool valid = code <= QChar::LastValidCodePoint && !QChar::isSurrogate(code);
    return valid ? QStringView(QChar::fromUcs4(code)).toString() : QString();
}

QSet<QByteArray> pairedTags(const QString &html, const std::stop_token &stop)
{
    QSet<QByteArray> opened;
    QSet<QByteArray> paired;
    for (auto tokens = tokenPattern().globalMatch(html); tokens.hasNext();) {
        requireNotStopped(stop);
        const QRegularExpressionMatch token = tokens.next();
        const QByteArray name = nameOf(token);
        if (token.capturedLength(Slash) == 0)
            opened << name;
        else if (opened.contains(name))
            paired << name;
    }
    return paired;
}

bool isMarkup(const QRegularExpressionMatch &tag, bool isPaired, bool touchesText, Html kind)
{
    const htmlElemDesc *element = describe(nameOf(tag).constData());
    const QStringView attributes = tag.capturedView(Attributes).trimmed();
    const bool isFurnished = attributes.contains(u'=') || attributes == u"/";
    if (kind == Html::Possible)
        return element && (isPaired || (element->empty && (isFurnished || touchesText)));
    // An end tag may be left out or cut off, but a lone "<b>" or "a <b and c> d" is meant as it is.
    return isPaired || isFurnished ||
           (element && attributes.isEmpty() &&
            (element->empty || !element->isinline || tag.capturedLength(Slash) > 0));
}

} // namespace

bool separatesWords(const char *tagName)
{
    const htmlElemDesc *element = describe(tagName);
    return !element || !element->isinline || element->empty;
}

QString htmlEntity(const char *name)
{
    const htmlEntityDesc *entity = htmlEntityLookup(reinterpret_cast<const xmlChar *>(name));
    return entity ? QStringView(QChar::fromUcs4(entity->value)).toString() : QString();
}

QString htmlToText(const QString &html, Html kind, const std::stop_token &stop)
{
    const QSet<QByteArray> paired = pairedTags(html, stop);
    QString text;
    QByteArray hiddenUntil; // the name of the script or style that is open
    qsizetype done = 0;
    for (auto tokens = tokenPattern().globalMatch(html); tokens.hasNext();) {
        requireNotStopped(stop);
        const QRegularExpressionMatch token = tokens.next();
        const QByteArray name = nameOf(token);
        const bool closes = token.capturedLength(Slash) > 0;
        const QStringView before = QStringView(html).sliced(done, token.capturedStart() - done);
        done = token.capturedEnd();
        if (!hiddenUntil.isEmpty()) {
            if (closes && name == hiddenUntil)
                hiddenUntil.clear();
            continue;
        }
        text += before;
        if (token.hasCaptured(Entity)) {
            const QString character = readReference(token.captured(Entity));
            text += character.isEmpty() ? token.captured() : character;
        } else if (name.isEmpty() && kind == Html::Declared) {
            continue; // a comment
        } else if (!isMarkup(token, paired.contains(name),
                             !text.isEmpty() && text.back().isLetterOrNumber(), kind)) {
            text += token.capturedView();
        } else if (!closes && paired.contains(name) && (name == "script" || name == "style")) {
            hiddenUntil = name;
        } else if (separatesWords(name.constData())) {
            text += u' ';
        }
    }
    return text + html.sliced(done);
}

} // namespace loopscope
