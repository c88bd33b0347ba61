#include "process_view.h"

#include <QDir>

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bit>
#include <climits>

namespace loopscope::stacks {

QByteArray fieldOf(const QByteArray &text, const QByteArray &name)
{
    const qsizetype found = text.indexOf('\n' + name);
    if (found < 0)
        return {};
    const qsizetype start = found + 1 + name.size();
    return text.mid(start, text.indexOf('\n', start) - start).trimmed();
}

// Not QFile: this runs hundreds of times a second, and that would treble the system calls.
QByteArray ProcessView::file(const QByteArray &name) const
{
    const QByteArray path = "/proc/" + QByteArray::number(m_id) + '/' + name;
    const int descriptor = ::open(path.constData(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return {};
    QByteArray text;
    std::array<char, 4096> buffer;
    for (ssize_t count = 0; (count = ::read(descriptor, buffer.data(), buffer.size())) > 0;)
        text.append(buffer.data(), count);
    ::close(descriptor);
    return text;
}

QByteArray ProcessView::link(const QByteArray &name) const
{
    const QByteArray path = "/proc/" + QByteArray::number(m_id) + '/' + name;
    std::array<char, PATH_MAX> target;
    const ssize_t size = ::readlink(path.constData(), target.data(), target.size());
    return size > 0 ? QByteArray(target.data(), size) : QByteArray();
}

QByteArray ProcessView::threadFile(int thread, const char *name) const
{
    return file("task/" + QByteArray::number(thread) + '/' + name);
}

std::vector<int> ProcessView::threads() const
{
    std::vector<int> ids;
    const QDir folder(QStringLiteral("/proc/%1/task").arg(m_id));
    for (const QString &name : folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        ids.push_back(name.toInt());
    return ids;
}

std::vector<int> ProcessView::children() const
{
    std::vector<int> ids;
    for (const int thread : threads()) {
        for (const QByteArray &id : threadFile(thread, "children").split(' ')) {
            if (id.toInt() > 0)
                ids.push_back(id.toInt());
        }
    }
    return ids;
}

QByteArray ProcessView::threadName(int thread) const
{
    return threadFile(thread, "comm").trimmed();
}

std::optional<Usage> ProcessView::usage(int thread) const
{
    const QList<QByteArray> fields = threadFile(thread, "schedstat").trimmed().split(' ');
    // A kernel that keeps no such account shows zeros.
    if (fields.size() < 3 || fields[2] == "0")
        return std::nullopt;
    return Usage{std::chrono::nanoseconds(fields[0].toLongLong()),
                 std::chrono::nanoseconds(fields[1].toLongLong()), fields[2].toULongLong()};
}

std::optional<SystemCall> ProcessView::blockedCall(int thread) const
{
    const QList<QByteArray> fields = threadFile(thread, "syscall").trimmed().split(' ');
    if (fields.size() < 3)
        return std::nullopt;
    const auto number = [&](qsizetype index) { return fields[index].toULongLong(nullptr, 16); };
    SystemCall call{.number = fields[0].toLong(),
                    .stackPointer = number(fields.size() - 2),
                    .programCounter = number(fields.size() - 1)};
    for (qsizetype index = 0;
         index < std::min<qsizetype>(fields.size() - 3, std::ssize(call.arguments)); ++index)
        call.arguments[index] = number(index + 1);
    if (call.stackPointer == 0) // it has ended
        return std::nullopt;
    return call;
}

bool ProcessView::isStopped(int thread) const
{
    const QByteArray status = threadFile(thread, "stat");
    return status.mid(status.lastIndexOf(')'), 3).toLower() == ") t";
}

Mappings ProcessView::mappings() const
{
    Mappings mappings;
    for (const QByteArray &line : file("maps").split('\n')) {
        // 7f2c4a000000-7f2c4a155000 r-xp 00026000 fe:00 1234      /usr/lib/libc.so.6
        const qsizetype rights = line.indexOf(' ') + 1;
        if (line.mid(rights + 2, 1) != "x")
            continue;
        const QList<QByteArray> fields = line.split(' ');
        const QList<QByteArray> range = fields[0].split('-');
        const QByteArray path = fields.mid(5).join(' ').trimmed();
        const bool isModule =
            path == "[vdso]" || (path.startsWith('/') && !path.startsWith("/memfd:"));
        mappings.append({.start = range[0].toULongLong(nullptr, 16),
                         .end = range.value(1).toULongLong(nullptr, 16),
                         .offset = fields.value(2).toULongLong(nullptr, 16),
                         .inode = isModule ? fields.value(4).toULongLong() : 0,
                         .path = isModule ? path : QByteArray()});
    }
    return mappings;
}

QByteArray ProcessView::codeSize() const
{
    return fieldOf(file("status"), "VmLib:");
}

std::size_t ProcessView::readSome(std::uint64_t address, void *to, std::size_t size) const
{
    const iovec local{to, size};
    const iovec remote{std::bit_cast<void *>(address), size};
    return std::max<ssize_t>(::process_vm_readv(m_id, &local, 1, &remote, 1, 0), 0);
}

bool ProcessView::read(std::uint64_t address, void *to, std::size_t size) const
{
    return readSome(address, to, size) == size;
}

QByteArray ProcessView::bytes(std::uint64_t address, std::size_t size) const
{
    QByteArray bytes(static_cast<qsizetype>(size), Qt::Uninitialized);
    bytes.truncate(static_cast<qsizetype>(readSome(address, bytes.data(), size)));
    bytes.squeeze();
    return bytes;
}

} // namespace loopscope::stacks
