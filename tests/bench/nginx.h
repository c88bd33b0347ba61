#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace loopscope::bench {

/// nginx on loopback, serving one gibibyte of random bytes from a folder under the current one.
class Nginx {
public:
    Nginx();
    Nginx(const Nginx &) = delete;
    Nginx &operator=(const Nginx &) = delete;
    ~Nginx();

    QString url() const { return m_url; }
    /// A free name on the same disk.
    QString target() const { return m_folder.filePath("copy"); }
    /// Removes `target()`. Throws unless it was the same as the original.
    void checkAndRemoveCopy() const;

private:
    QTemporaryDir m_folder;
    QProcess m_process;
    QString m_url;
};

/// Throws unless the program ends with status 0.
void execute(const QString &program, const QStringList &arguments);

} // namespace loopscope::bench
