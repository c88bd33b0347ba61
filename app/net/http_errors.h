#pragma once

#include <QCoreApplication>
#include <QString>

#include <curl/curl.h>

namespace loopscope {

/// Plain words for what went wrong. They name the host alone, since URLs may hold secrets.
class HttpErrors {
    Q_DECLARE_TR_FUNCTIONS(HttpErrors)

public:
    static constexpr long maxRedirects = 10;

    static QString forStatus(const QString &host, long status, const QByteArray &body,
                             bool hasLocation);
    static QString forCode(const QString &host, CURLcode code, const QString &detail);
};

} // namespace loopscope
