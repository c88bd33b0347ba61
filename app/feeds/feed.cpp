#include "feed.h"

#include "app/net/url.h"
#include "app/system/failure.h"
#include "app/system/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringDecoder>

namespace loopscope {

namespace {

constexpr qsizetype maxFieldLength = 1000;

QString asOneLine(QString text)
{
    static const QRegularExpression controls(R"([\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}])");
    text = text.replace(controls, " ").simplified();
    return text.size() > maxFieldLength ? text.first(maxFieldLength) + "…" : text;
}

} // namespace

Feed Feed::parse(const QByteArray &body, const QUrl &base)
{
    // Only the first character matters here, and XML may go on in any encoding.
    QStringDecoder decoder(QStringDecoder::encodingForData(body).value_or(QStringDecoder::Utf8));
    const QString start = QString(decoder(body.left(4096))).trimmed();

    Feed feed;
    if (start.startsWith(u'<')) {
        feed.readXml(body, base);
    } else if (start.startsWith(u'{') || start.startsWith(u'[')) {
        const std::optional<QString> text = decodeText(body);
        if (!text)
            throw Failure(tr("The reply is broken JSON: it is not valid UTF-8."));
        feed.readJson(*text);
    } else {
        throw Failure(start.isEmpty()
                          ? tr("The reply is empty, so it has no stories.")
                          : tr("The reply is not a feed: it is neither JSON, RSS nor Atom."));
    }
    return feed;
}

void Feed::readJson(const QString &text)
{
    QJsonParseError error{};
    const QJsonDocument json = QJsonDocument::fromJson(text.toUtf8(), &error);
    if (error.error != QJsonParseError::NoError) {
        const bool cutOff = !text.trimmed().endsWith(u'}');
        throw Failure((cutOff ? tr("The reply is broken JSON that looks cut off: %1 at byte %2.")
                              : tr("The reply is broken JSON: %1 at byte %2."))
                          .arg(error.errorString())
                          .arg(error.offset));
    }
    const QJsonValue results = json["results"];
    // The Times sends "" in place of an empty list.
    if (!results.isArray() && !results.isNull() && results != "")
        throw Failure(
            tr("The reply is JSON, but not a Top Stories feed: it has no \"results\" list."));

    copyright = json["copyright"].toString();
    const QJsonArray items = results.toArray();
    for (const QJsonValue item : items) {
        add({item["title"].toString(), item["byline"].toString(),
             QUrl(item["url"].toString().trimmed()),
             QDateTime::fromString(item["published_date"].toString().trimmed(), Qt::ISODate)});
    }
}

void Feed::add(Story story)
{
    story.title = asOneLine(story.title);
    story.byline = asOneLine(story.byline);
    if (!story.title.isEmpty() && isWebUrl(story.url))
        stories.append(std::move(story));
}

} // namespace loopscope
