#pragma once

#include <QString>
#include <QUrl>

namespace loopscope {

/// What the server would call a download, or else the end of its URL. Not to be trusted.
QString suggestedFileName(const QUrl &url, const QByteArray &contentDisposition);

/// A plain, visible name of modest length that cannot lead out of its folder. Never empty.
QString safeFileName(const QString &suggestion);

} // namespace loopscope
