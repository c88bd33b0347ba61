#include "app/feeds/feed.h"
#include "app/system/failure.h"
#include "tests/support/compare.h"

#include <QStringEncoder>

using namespace loopscope;

class Feeds : public QObject {
    Q_OBJECT

    /// One line for each story, or the error.
    static QString summary(const QByteArray &body)
    {
        try {
            QStringList lines;
            for (const Story &story :
                 Feed::parse(body, QUrl("https://example.org/feeds/all")).stories)
                lines << story.headline() + u'|' + story.url.toString() + u'|' +
                             story.date.toUTC().toString(Qt::ISODate);
            return lines.join(u'\n');
        } catch (const Failure &failure) {
            return failure.what();
        }
    }

    static QByteArray rss(const QByteArray &items)
    {
        return "<rss version='2.0' xmlns:dc='http://purl.org/dc/elements/1.1/' "
               "xmlns:atom='http://www.w3.org/2005/Atom' xmlns:media='urn:media'>"
               "<channel><title>Not a story</title>" +
               items + "</channel></rss>";
    }

private slots:
    void junkInTopStoriesIsSkipped()
    {
        QCOMPARE(summary(json("{'results':["
                              "{'title':'Whole','byline':'By Desk','url':'https://example.org/1',"
                              "'published_date':'2026-03-14T09:30:00-04:00'},"
                              "{'title':'','url':'https://example.org/2'},"
                              "{'title':'No link','url':'null'},"
                              "{'title':'Script','url':'javascript:void'},"
                              "{'title':'Local','url':'file:///etc/hostname'},"
                              "null, 7, {'title':5},"
                              "{'title':'Bare','byline':null,'url':'http://example.org/"
                              "3','published_date':'soon'}]}")),
                 "Whole - By Desk|https://example.org/1|2026-03-14T13:30:00Z\n"
                 "Bare|http://example.org/3|");
    }

    void aMalformedOffsetKeepsItsDay()
    {
        VERIFY_HAS(summary(json("{'results':[{'title':'T','url':'http://example.org/',"
                                "'published_date':'2019-11-20T12:00:12-5:00'}]}")),
                   "|2019-11-20T");
    }

    void markupStaysAndControlCharactersGo()
    {
        VERIFY_HAS(summary(json("{'results':[{'title':'Why <b> matters\\u001b[2J\\n&amp;',"
                                "'url':'http://example.org/'}]}")),
                   "Why <b> matters [2J &amp;|");
    }

    void rssIsReadByNamespace()
    {
        QCOMPARE(
            summary(rss(
                "<item><title>A &amp; <![CDATA[<b>]]></title>"
                "<link> https://example.org/1 </link><atom:link href='https://example.org/other'/>"
                "<media:title>Caption</media:title><dc:creator>Desk</dc:creator>"
                "<pubDate>Sat, 14 Mar 2026 09:30:00 EST</pubDate></item>"
                "<item><title>By guid</title><guid>https://example.org/2</guid></item>"
                "<item><title>No link</title></item>")),
            "A & <b> - Desk|https://example.org/1|2026-03-14T14:30:00Z\n"
            "By guid|https://example.org/2|");
    }

    void atomIsRead()
    {
        QCOMPARE(summary("<feed xmlns='http://www.w3.org/2005/Atom'>"
                         "<author><name>Desk</name></author>"
                         "<entry><title type='html'>A &amp;amp; &lt;i>B&lt;/i></title>"
                         "<link rel='edit' href='/edit'/><link href='../1'/>"
                         "<updated>2026-03-14T09:30:00Z</updated></entry></feed>"),
                 "A & B - Desk|https://example.org/1|2026-03-14T09:30:00Z");
    }

    void theDeclaredEncodingIsUsed()
    {
        const QString feed =
            rss("<item><title>Café</title><link>http://example.org/</link></item>");
        const auto declared = [&](const char *name) {
            return QString("<?xml version='1.0' encoding='%1'?>").arg(name) + feed;
        };
        const QByteArray wide = QStringEncoder(QStringEncoder::Utf16LE,
                                               QStringEncoder::Flag::WriteBom)(declared("UTF-16"));
        for (const QByteArray &body :
             {declared("ISO-8859-1").toLatin1(), declared("windows-1252").toLatin1(),
              "\xef\xbb\xbf" + declared("utf-8").toUtf8(), "\r\n" + declared("UTF-8").toUtf8(),
              wide})
            QCOMPARE(summary(body), "Café|http://example.org/|");
        VERIFY_HAS(summary(declared("UTF-8").toLatin1()), "broken XML");
    }

    void whatIsNoFeedSaysWhatItIs()
    {
        VERIFY_HAS(summary(""), "empty");
        VERIFY_HAS(summary("plain words"), "neither JSON, RSS nor Atom");
        VERIFY_HAS(summary(json("{'status':'OK'}")), "no \"results\"");
        VERIFY_HAS(summary("[1]"), "no \"results\"");
        VERIFY_HAS(summary("<svg/>"), "neither RSS 2.0 nor Atom");
        VERIFY_HAS(summary(rss("<item>").chopped(16)), "cut off");
        VERIFY_HAS(summary("{\"results\":[{\"title\":\"caf\xe9\"}]}"), "not valid UTF-8");
    }
};

QTEST_APPLESS_MAIN(Feeds)
#include "tst_feeds.moc"
