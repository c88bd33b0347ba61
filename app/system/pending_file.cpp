#include "pending_file.h"

#include "failure.h"
#include "files.h"
#include "loop/vocabulary/wording.h"

#include <QDir>
#include <QSaveFile>
#include <QTemporaryFile>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace loopscope {

namespace {

constexpr std::uint64_t flushEvery = 8U << 20U;

// Reading the mask means setting it, so this is done before any thread starts.
const mode_t usersMask = [] {
    const mode_t mask = ::umask(0);
    ::umask(mask);
    return mask;
}();

// "data.tar.gz" becomes "data (2).tar.gz".
QString numbered(const QString &name, int number)
{
    qsizetype dot = name.lastIndexOf(u".tar.");
    dot = dot > 0 ? dot : name.lastIndexOf(u'.');
    return number == 1 ? name
                       : QString(name).insert(dot > 0 ? dot : name.size(),
                                              QStringLiteral(" (%1)").arg(number));
}

// QFile::rename() falls back to copying, which could replace. NFS can only link, and FAT cannot.
bool moveUnlessTaken(const char *from, const char *to)
{
    return ::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && ::link(from, to) == 0);
}

} // namespace

PendingFile::PendingFile(const QString &output) : m_output(QFileInfo(output).absoluteFilePath())
{
    if (QFileInfo(output).isDir() || output.endsWith(u'/')) {
        m_file = std::make_unique<QTemporaryFile>(QDir(m_output).filePath(".loopscope-XXXXXX"));
    } else {
        requireRegularOrAbsent(m_output);
        m_file = std::make_unique<QSaveFile>(m_output);
    }
    if (!m_file->open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        fail(m_file->errorString());
}

void PendingFile::requireRoomFor(std::uint64_t size) const
{
    struct statvfs disk{};
    if (::fstatvfs(m_file->handle(), &disk) == 0 && disk.f_blocks > 0 &&
        size > disk.f_bfree * disk.f_frsize)
        fail(tr("no space left on the disk for %1").arg(Wording::bytes(size)));
}

void PendingFile::write(QByteArrayView data)
{
    if (m_file->write(data.data(), data.size()) != data.size())
        fail(qt_error_string(errno));
    m_size += data.size();
    // Starting the disk now, without waiting for it, leaves little for `sync()` to do.
    if (m_size - m_flushing >= flushEvery) {
        ::sync_file_range(m_file->handle(), static_cast<off_t>(m_flushing),
                          static_cast<off_t>(m_size - m_flushing), SYNC_FILE_RANGE_WRITE);
        m_flushing = m_size;
    }
}

void PendingFile::sync()
{
    if (!m_file->flush() || ::fdatasync(m_file->handle()) != 0)
        fail(qt_error_string(errno));
}

QString PendingFile::publish(const QString &name)
{
    if (auto *file = qobject_cast<QSaveFile *>(m_file.get())) {
        if (!file->commit())
            fail(file->errorString());
        return m_output;
    }

    ::fchmod(m_file->handle(), 0666U & ~usersMask);
    const QByteArray temporary = QFile::encodeName(m_file->fileName()); // asking gives it a name
    // Of two who want one name, one moves on to the next.
    for (int number = 1;; ++number) {
        QString path = QDir::cleanPath(m_output + u'/' + numbered(name, number));
        if (moveUnlessTaken(temporary.constData(), QFile::encodeName(path).constData()))
            return path;
        if (errno != EEXIST)
            fail(qt_error_string(errno));
    }
}

void PendingFile::fail(const QString &cause) const
{
    throw Failure(tr("Cannot write to %1: %2.").arg(m_output, cause));
}

} // namespace loopscope
