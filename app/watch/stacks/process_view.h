#pragma once

#include "symbols/protocol.h"

#include <loopscope/clock.h>

#include <array>
#include <optional>
#include <vector>

namespace loopscope::stacks {

using Mappings = QList<symbols::Mapping>;

/// The scheduler's account of a thread, since it began.
struct Usage {
    Duration cpu{};
    Duration starved{};
    std::uint64_t slices = 0; ///< How often it has been given a core.
};

/// Where a thread is blocked.
struct SystemCall {
    static constexpr long none = -1; ///< It is held up by a page fault.

    long number = none;
    std::array<std::uint64_t, 6> arguments{};
    std::uint64_t stackPointer = 0;
    std::uint64_t programCounter = 0;
};

/// Another process, as /proc shows it. Looking neither stops nor wakes it. What cannot be read,
/// because the process has gone or forbids it, comes back empty.
class ProcessView {
public:
    explicit ProcessView(int id) : m_id(id) {}

    int id() const { return m_id; }
    /// A file under /proc/ID.
    QByteArray file(const QByteArray &name) const;
    QByteArray link(const QByteArray &name) const;

    std::vector<int> threads() const;
    std::vector<int> children() const;
    QByteArray threadName(int thread) const;
    std::optional<Usage> usage(int thread) const;
    /// Nothing if it is running.
    std::optional<SystemCall> blockedCall(int thread) const;
    /// By a signal or a debugger.
    bool isStopped(int thread) const;

    /// Those that hold code, in order of address.
    Mappings mappings() const;
    /// Changes when code is loaded or unloaded, and is far cheaper than `mappings`.
    QByteArray codeSize() const;

    bool read(std::uint64_t address, void *to, std::size_t size) const;
    /// Fewer if the mapped memory ends first.
    QByteArray bytes(std::uint64_t address, std::size_t size) const;
    template <class T = std::uint64_t> T value(std::uint64_t address) const
    {
        T result{};
        return read(address, &result, sizeof result) ? result : T{};
    }

private:
    QByteArray threadFile(int thread, const char *name) const;
    std::size_t readSome(std::uint64_t address, void *to, std::size_t size) const;

    int m_id;
};

/// The text after `name` on its line, in a file such as `status`.
QByteArray fieldOf(const QByteArray &text, const QByteArray &name);

} // namespace loopscope::stacks
