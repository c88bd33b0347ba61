#include "run_info.h"

#include <QDateTime>
#include <QRegularExpression>

namespace loopscope {

namespace {

constexpr qsizetype maxCommandLength = 2000;

QStringList &ourCommandLine()
{
    static QStringList words{"loopscope"};
    return words;
}

QString cut(const QString &text, qsizetype length)
{
    return text.size() > length ? text.left(length - 1) + "…" : text;
}

QString quoted(const QString &word)
{
    static const QRegularExpression special(R"([\s"']|^$)");
    return word.contains(special) ? u'"' + QString(word).replace(u'"', "\\\"") + u'"' : word;
}

} // namespace

void rememberCommandLine(const QStringList &words)
{
    ourCommandLine() = QStringList{"loopscope"} + words.mid(1);
}

QStringList withoutSecrets(const QStringList &command)
{
    const auto pattern = [](const QString &text) {
        return QRegularExpression(text, QRegularExpression::CaseInsensitiveOption |
                                            QRegularExpression::DotMatchesEverythingOption);
    };
    static const QString secretName =
        R"([\w.-]*(?:key|token|secret|pass|pwd|auth|credential|bearer|cookie|signature)[\w.-]*)";
    static const auto takesSecret = pattern("^-" + secretName + "$");
    // Also inside one word, as in the text given to `sh -c`.
    static const auto holdsSecret =
        pattern("(" + secretName + R"([=:]|\s-)" + secretName + R"(\s).*)");
    static const auto url = pattern(R"(([a-z][\w+.-]*://)(?:\S*@)?([\w.:\[\]-]*)\S*)");
    static const auto urlWithNoScheme = pattern(R"((?<!\S)(?!\S*://)(?:\S+:\S*@\S+|\S+\?\S*=\S*))");

    QStringList safe;
    for (qsizetype index = 0; index < command.size(); ++index) {
        QString word = cut(command[index], maxCommandLength / 2);
        if (index > 0 && command[index - 1].left(100).contains(takesSecret) &&
            !word.startsWith(u"--"))
            word = "…";
        safe << word.replace(url, "\\1\\2/…")
                    .replace(urlWithNoScheme, "…")
                    .replace(holdsSecret, "\\1…");
    }
    return safe;
}

RunInfo describeRun(const QStringList &command)
{
    QStringList words;
    for (const QString &word : withoutSecrets(command.isEmpty() ? ourCommandLine() : command))
        words << quoted(word);
    return {.command = cut(words.join(u' '), maxCommandLength).toStdString(),
            .made = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString()};
}

} // namespace loopscope
