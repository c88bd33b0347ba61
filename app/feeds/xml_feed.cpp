#include "app/system/failure.h"
#include "feed.h"

#include <QHash>
#include <QRegularExpression>
#include <QStringDecoder>
#include <QXmlStreamReader>

namespace loopscope {

namespace {

constexpr QStringView atom = u"http://www.w3.org/2005/Atom";
constexpr QStringView dublinCore = u"http://purl.org/dc/elements/1.1/";

bool isAt(const QXmlStreamReader &xml, QStringView name, QStringView space = {})
{
    return xml.name() == name && xml.namespaceUri() == space;
}

QString readText(QXmlStreamReader &xml)
{
    return xml.readElementText(QXmlStreamReader::IncludeChildElements).trimmed();
}

// Qt reads offsets but not the zone names that RSS allows, and rejects a wrong weekday.
QDateTime rssDate(const QString &text)
{
    static const QHash<QString, QString> zones{
        {"GMT", "+0000"}, {"UT", "+0000"},  {"UTC", "+0000"}, {"Z", "+0000"},
        {"EST", "-0500"}, {"EDT", "-0400"}, {"CST", "-0600"}, {"CDT", "-0500"},
        {"MST", "-0700"}, {"MDT", "-0600"}, {"PST", "-0800"}, {"PDT", "-0700"}};
    QStringList words = text.section(u',', -1).simplified().split(u' ');
    words.last() = zones.value(words.last(), words.last());
    const QDateTime date = QDateTime::fromString(words.join(u' '), Qt::RFC2822Date);
    return date.isValid() ? date : QDateTime::fromString(text, Qt::ISODate);
}

Story readRssItem(QXmlStreamReader &xml)
{
    Story story;
    QStringList creators;
    QUrl permalink;
    while (xml.readNextStartElement()) {
        if (isAt(xml, u"title"))
            story.title = readText(xml);
        else if (isAt(xml, u"link"))
            story.url = readText(xml);
        else if (isAt(xml, u"guid") && xml.attributes().value("isPermaLink") != u"false")
            permalink = readText(xml);
        else if (isAt(xml, u"creator", dublinCore))
            creators << readText(xml);
        else if (isAt(xml, u"author"))
            story.byline = readText(xml);
        else if (isAt(xml, u"pubDate") || isAt(xml, u"date", dublinCore))
            story.date = rssDate(readText(xml));
        else
            xml.skipCurrentElement();
    }
    if (creators.removeAll(QString()); !creators.isEmpty())
        story.byline = creators.join(", ");
    if (story.url.isEmpty())
        story.url = permalink;
    return story;
}

// A title declared as HTML gives its text. One that is not well formed was meant literally.
QString readAtomTitle(QXmlStreamReader &xml)
{
    const bool html = xml.attributes().value("type") == u"html";
    QString title = readText(xml);
    if (!html)
        return title;
    QXmlStreamReader markup("<title>" + title + "</title>");
    markup.readNextStartElement();
    const QString text = readText(markup);
    return markup.hasError() ? title : text;
}

QString readAtomAuthor(QXmlStreamReader &xml)
{
    QString name;
    while (xml.readNextStartElement()) {
        if (isAt(xml, u"name", atom))
            name = readText(xml);
        else
            xml.skipCurrentElement();
    }
    return name;
}

Story readAtomEntry(QXmlStreamReader &xml, const QUrl &base, const QString &feedAuthor)
{
    Story story;
    QStringList authors;
    while (xml.readNextStartElement()) {
        if (isAt(xml, u"title", atom)) {
            story.title = readAtomTitle(xml);
        } else if (isAt(xml, u"author", atom)) {
            authors << readAtomAuthor(xml);
        } else if (isAt(xml, u"published", atom) ||
                   (isAt(xml, u"updated", atom) && !story.date.isValid())) {
            story.date = QDateTime::fromString(readText(xml), Qt::ISODate);
        } else {
            const QString relation = xml.attributes().value("rel").toString();
            const QString target = xml.attributes().value("href").trimmed().toString();
            if (isAt(xml, u"link", atom) && (relation.isEmpty() || relation == u"alternate") &&
                story.url.isEmpty() && !target.isEmpty())
                story.url = base.resolved(target);
            xml.skipCurrentElement();
        }
    }
    story.byline = authors.isEmpty() ? feedAuthor : authors.join(", ");
    return story;
}

// Servers often put blank lines before the XML declaration, where XML forbids them.
QByteArray fromFirstTag(const QByteArray &body)
{
    const bool wide = QStringDecoder::encodingForData(body).value_or(QStringDecoder::Utf8) !=
                      QStringDecoder::Utf8;
    return wide ? body : body.mid(body.indexOf('<'));
}

} // namespace

void Feed::readXml(const QByteArray &body, const QUrl &base)
{
    QXmlStreamReader xml(fromFirstTag(body));
    xml.readNextStartElement();
    if (!isAt(xml, u"rss") && !isAt(xml, u"feed", atom)) {
        // Few web pages are well-formed enough for the reader to reach their first element.
        static const QRegularExpression html(R"(<(!doctype\s+html|html|head|body|form)\b)",
                                             QRegularExpression::CaseInsensitiveOption);
        if (QString::fromLatin1(body.left(4096)).contains(html))
            throw Failure(tr("The reply is an HTML page, not a feed. The network or the site may "
                             "want you to log in."));
        if (!xml.hasError())
            throw Failure(tr("The reply is XML, but neither RSS 2.0 nor Atom."));
    }

    QString feedAuthor;
    while (xml.readNextStartElement()) {
        if (isAt(xml, u"item"))
            add(readRssItem(xml));
        else if (isAt(xml, u"entry", atom))
            add(readAtomEntry(xml, base, feedAuthor));
        else if (isAt(xml, u"author", atom))
            feedAuthor = readAtomAuthor(xml);
        else if (isAt(xml, u"copyright") || isAt(xml, u"rights", atom))
            copyright = readText(xml);
        else if (!isAt(xml, u"channel"))
            xml.skipCurrentElement();
    }
    if (xml.error() == QXmlStreamReader::PrematureEndOfDocumentError)
        throw Failure(
            tr("The feed is cut off: its XML ends early, at line %1.").arg(xml.lineNumber()));
    if (xml.hasError())
        throw Failure(tr("The feed is broken XML, at line %1: %2")
                          .arg(xml.lineNumber())
                          .arg(xml.errorString()));
}

} // namespace loopscope
