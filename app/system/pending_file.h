#pragma once

#include <QCoreApplication>
#include <QFileDevice>

#include <memory>

namespace loopscope {

/// A file that appears whole or not at all. Until it is published it has no name, where the file
/// system allows, so even `kill -9` leaves nothing behind. Every function may throw `Failure`.
class PendingFile {
    Q_DECLARE_TR_FUNCTIONS(PendingFile)

public:
    /// `output` is a file to make or replace, or a folder in which to take a free name.
    explicit PendingFile(const QString &output);

    void requireRoomFor(std::uint64_t size) const;
    void write(QByteArrayView data);
    std::uint64_t size() const { return m_size; }
    /// Waits until the data is on the disk.
    void sync();
    /// Gives the file its name, and returns its path. `name` counts only if the output is a folder.
    QString publish(const QString &name = {});

private:
    [[noreturn]] void fail(const QString &cause) const;

    QString m_output;
    std::unique_ptr<QFileDevice> m_file;
    std::uint64_t m_size = 0;
    std::uint64_t m_flushing = 0;
};

} // namespace loopscope
