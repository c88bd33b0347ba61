#include "proxy.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace loopscope {

namespace {

QString variable(const QByteArray &name)
{
    const QString value = qEnvironmentVariable(name.constData());
    // libcurl ignores HTTP_PROXY, which a web server sets from a request's header.
    return !value.isEmpty() || name == "http_proxy"
               ? value
               : qEnvironmentVariable(name.toUpper().constData());
}

bool isExempt(const QString &host)
{
    static const QRegularExpression separators(R"([,\s]+\.?|^\.)");
    return std::ranges::any_of(variable("no_proxy").toLower().split(separators, Qt::SkipEmptyParts),
                               [&](const QString &name) {
                                   return name == u"*" || host == name ||
                                          host.endsWith(u'.' + name);
                               });
}

} // namespace

QUrl proxyOffered(const QUrl &site)
{
    QString address = variable(site.scheme().toLatin1() + "_proxy");
    if (address.isEmpty())
        address = variable("all_proxy");
    if (address.isEmpty())
        return {};
    QUrl proxy(address.contains(u"://") ? address : "http://" + address);
    if (proxy.isValid())
        proxy.setPort(proxy.port(proxy.scheme() == u"https" ? 443 : 1080));
    return proxy;
}

bool wentThrough(const QUrl &proxy, const QUrl &site, int port)
{
    // The port settles it, unless the site has the same one.
    const int sitePort = site.port(site.scheme() == u"https" ? 443 : 80);
    return port == proxy.port() && (port != sitePort || !isExempt(site.host()));
}

} // namespace loopscope
