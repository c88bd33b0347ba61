#include "watch_table.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace loopscope {

Watch &Watch::operator=(Watch &&other) noexcept
{
    if (this != &other) {
        reset();
        m_table = std::move(other.m_table);
        m_descriptor = other.m_descriptor;
        m_direction = other.m_direction;
        m_serial = other.m_serial;
    }
    return *this;
}

void Watch::reset()
{
    if (const auto table = std::exchange(m_table, {}).lock())
        table->remove({m_descriptor, m_direction, m_serial});
}

bool Watch::isActive() const
{
    const auto table = m_table.lock();
    return table && table->isLive({m_descriptor, m_direction, m_serial});
}

namespace detail {

namespace {

// A stream that has ended stays ready for ever, so its watch has to end too.
bool isAtEnd(const pollfd &polled, Direction direction)
{
    struct stat file{};
    if (::fstat(polled.fd, &file) < 0)
        return errno == EBADF;
    if (direction == Direction::Write)
        return (polled.revents & (S_ISFIFO(file.st_mode) ? POLLERR : POLLHUP)) != 0;
    if (S_ISREG(file.st_mode))
        return ::lseek(polled.fd, 0, SEEK_CUR) >= file.st_size;
    if (S_ISCHR(file.st_mode) && file.st_rdev == makedev(1, 3))
        return true; // /dev/null, a common standard input
    if ((polled.revents & (POLLHUP | POLLRDHUP)) == 0)
        return false;
    int unread = 0;
    ::ioctl(polled.fd, FIONREAD, &unread);
    return unread == 0;
}

} // namespace

Watch WatchTable::add(int descriptor, Direction direction, Work &&work)
{
    if (::fcntl(descriptor, F_GETFD) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot watch the descriptor");
    m_slots.resize(std::max(m_slots.size(), static_cast<std::size_t>(descriptor) + 1));

    const Key key{descriptor, direction, ++m_lastSerial};
    if (const std::uint64_t replaced = slot(key).serial)
        remove({descriptor, direction, replaced});
    slot(key) = {std::move(work), key.serial};
    ++m_size;

    // Made first, so that it undoes the above if the driver throws.
    Watch watch;
    watch.m_table = weak_from_this();
    watch.m_descriptor = descriptor;
    watch.m_direction = direction;
    watch.m_serial = key.serial;
    tellDriver(descriptor);
    return watch;
}

void WatchTable::remove(Key key)
{
    if (key.serial == 0 || !isLive(key))
        return;
    // Destroyed last, because its captures may own the descriptor or other watches.
    const Slot removed = std::exchange(slot(key), {});
    --m_size;
    tellDriver(key.descriptor);
}

void WatchTable::clear()
{
    for (int descriptor = 0; descriptor < std::ssize(m_slots); ++descriptor) {
        for (const Direction direction : {Direction::Read, Direction::Write})
            remove({descriptor, direction, slot({descriptor, direction, 0}).serial});
    }
}

void WatchTable::noteReady(int descriptor, Direction direction, bool doubtful)
{
    Slot &watched = slot({descriptor, direction, 0});
    if (watched.serial == 0 || watched.muted)
        return;
    if (watched.noted) {
        // Reported twice: the loop is paused, busy or under a nested loop, and the driver would
        // spin.
        watched.muted = true;
        tellDriver(descriptor);
        return;
    }
    watched.noted = true;
    m_noted.push_back({{descriptor, direction, watched.serial}, doubtful});
}

void WatchTable::snapshot()
{
    m_round.clear();
    m_round.swap(m_noted);
    m_next = 0;
}

bool WatchTable::hasReady()
{
    while (m_next < m_round.size() && !isLive(m_round[m_next].key))
        ++m_next;
    return m_next < m_round.size();
}

void WatchTable::afterCallback(Key key, Work &&work, State state)
{
    if (state == State::Ended)
        remove(key);
    if (!isLive(key))
        return;
    Slot &watched = slot(key);
    watched.work = std::move(work);
    watched.noted = false;
    if (std::exchange(watched.muted, false))
        tellDriver(key.descriptor);
}

// Qt may report what it saw before the last callback emptied the descriptor.
WatchTable::State WatchTable::check(Key key)
{
    const short wanted = key.direction == Direction::Read ? POLLIN | POLLRDHUP : POLLOUT;
    pollfd found{key.descriptor, wanted, 0};
    if (::poll(&found, 1, 0) <= 0)
        return State::NotReady;
    return isAtEnd(found, key.direction) ? State::Ended : State::Ready;
}

WatchTable::Slot &WatchTable::slot(Key key)
{
    return m_slots[static_cast<std::size_t>(key.descriptor)]
                  [static_cast<std::size_t>(key.direction)];
}

void WatchTable::tellDriver(int descriptor)
{
    const auto &[read, write] = m_slots[static_cast<std::size_t>(descriptor)];
    m_driver.setInterest(descriptor,
                         {read.serial != 0 && !read.muted, write.serial != 0 && !write.muted});
}

} // namespace detail
} // namespace loopscope
