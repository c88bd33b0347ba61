#include "demo_server.h"

#include "app/system/failure.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>

namespace loopscope {

namespace {

using namespace std::chrono_literals;

constexpr qint64 bytesPerMillisecond = 3000;

// "1500ms" takes that long. The named presets are given by the caller.
std::chrono::milliseconds timeFor(const QString &preset, std::chrono::milliseconds normal,
                                  std::chrono::milliseconds slow)
{
    if (preset.endsWith(u"ms"))
        return std::chrono::milliseconds(preset.chopped(2).toInt());
    return preset == u"slow" ? slow : normal;
}

HttpReply news(const QString &preset)
{
    HttpReply reply{.headers = {"Content-Type: application/json"},
                    .delay = timeFor(preset, 2s, 6s)};
    if (preset == u"failing") {
        reply.status = 503;
        reply.body = R"({"fault":{"faultstring":"The demo newsroom is closed on purpose."}})";
    } else if (preset == u"stalling") {
        reply.claimedLength = 1000;
        reply.ending = HttpReply::Ending::Hang;
    } else if (QFile stories(":/stories.json"); stories.open(QIODevice::ReadOnly)) {
        reply.body = stories.readAll();
    }
    return reply;
}

HttpReply file(const QString &preset)
{
    // The slow preset is the normal file over a slower line.
    HttpReply reply{.generatedSize = bytesPerMillisecond * timeFor(preset, 8s, 8s).count(),
                    .duration = timeFor(preset, 8s, 60s)};
    if (preset == u"failing" || preset == u"stalling") {
        reply.claimedLength = reply.generatedSize;
        reply.generatedSize /= 4;
        reply.duration /= 4;
        reply.ending = preset == u"failing" ? HttpReply::Ending::Reset : HttpReply::Ending::Hang;
    }
    return reply;
}

HttpReply route(const QUrl &target, const QByteArray & /*head*/)
{
    if (target.path() == u"/news.json")
        return news(target.query());
    if (target.path() == u"/sample.bin")
        return file(target.query());
    return {.status = 404};
}

} // namespace

DemoServer::DemoServer() : m_server(&route) {}

std::optional<HttpRequest> DemoServer::request(Content content, const QString &target) const
{
    if (!target.isEmpty() && !target.startsWith(u"demo:"))
        return std::nullopt;
    static const QRegularExpression known("^(|normal|slow|stalling|failing|[0-9]{1,5}ms)$");
    const QString preset = target.section(u':', 1);
    if (!preset.contains(known))
        throw Failure(QCoreApplication::translate(
            "DemoServer",
            "The demo's presets are normal, slow, stalling, failing, and a time such as 500ms."));
    const QString path = content == Content::News ? "/news.json?" : "/sample.bin?";
    return HttpRequest{.url = QUrl(m_server.url(path + preset)), .bypassProxy = true};
}

} // namespace loopscope
