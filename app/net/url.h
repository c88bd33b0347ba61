#pragma once

#include <QStringList>
#include <QUrl>

namespace loopscope {

bool isWebUrl(const QUrl &url);

/// Reads an address as people paste it, with stray spaces or no scheme.
/// Throws `Failure`, without quoting it, unless it is an http or https address.
QUrl parseWebUrl(const QString &text);

/// The address less its credentials and secret query values, fit to be stored. Empty if invalid.
QString withoutSecrets(const QString &text);

/// The credentials and keys in a URL, so that they can be struck from whatever a server sends back.
class Secrets {
public:
    explicit Secrets(const QUrl &url);

    QString redact(QString text) const;
    /// For a story or a file's name, which striking out a harmless word would spoil.
    QString redactContent(QString text) const;

private:
    QStringList m_values;
    QStringList m_plainWords; // those of them that are probably no secret
};

} // namespace loopscope
