#include "header_parameters.h"

#include <QRegularExpression>

namespace loopscope {

QByteArray headerParameter(const QByteArray &header, const char *name)
{
    // Each parameter is taken whole, so that none is found inside another's name or quotes.
    static const QRegularExpression parameter(
        R"re((?:^|;)\s*+([^=;\s]++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"?|([^;]*+)))re");
    static const QRegularExpression quotedPair(R"(\\(.))");
    for (auto matches = parameter.globalMatch(QString::fromLatin1(header)); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        if (match.captured(1).toLower() == QLatin1String(name))
            return match.hasCaptured(2) ? match.captured(2).replace(quotedPair, R"(\1)").toLatin1()
                                        : match.captured(3).toLatin1().trimmed();
    }
    return {};
}

} // namespace loopscope
