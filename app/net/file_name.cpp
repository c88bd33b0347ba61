#include "file_name.h"

#include <QRegularExpression>

namespace loopscope {

namespace {

// File systems allow 255 bytes, and a counter may be added.
constexpr qsizetype maxNameBytes = 200;
constexpr qsizetype maxSuffixLength = 12;

} // namespace

QString suggestedFileName(const QUrl &url, const QByteArray &contentDisposition)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression encoded(R"(\bfilename\*\s*=\s*"?utf-8'[^']*'([^;"\s]+))",
                                            anyCase);
    static const QRegularExpression plain(
        R"re(\bfilename\s*=\s*(?|"((?:[^"\\]|\\.)+)"|([^;"]+)))re", anyCase);

    const QString header = QString::fromUtf8(contentDisposition);
    if (const QRegularExpressionMatch match = encoded.match(header); match.hasMatch())
        return QUrl::fromPercentEncoding(match.captured(1).toUtf8());
    if (const QRegularExpressionMatch match = plain.match(header); match.hasMatch())
        return match.captured(1);
    return url.fileName();
}

QString safeFileName(const QString &suggestion)
{
    static const QRegularExpression folders(R"(^.*[/\\])",
                                            QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression unfit(R"([\p{C}<>:"|?*])");
    static const QRegularExpression padding(R"(^[.\s-]+|[.\s]+$)");
    QString name = suggestion.right(4096).remove(folders).replace(unfit, "_").remove(padding);

    const qsizetype dot = name.lastIndexOf(u'.');
    const QString suffix =
        dot >= 0 && name.size() - dot <= maxSuffixLength ? name.sliced(dot) : QString();
    name.chop(suffix.size());
    name.truncate(maxNameBytes);
    while (!name.isValidUtf16() || (name + suffix).toUtf8().size() > maxNameBytes)
        name.chop(1);
    return (name.isEmpty() ? "download" : name) + suffix;
}

} // namespace loopscope
