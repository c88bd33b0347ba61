#pragma once

#include <cstdint>
#include <memory>

namespace loopscope {

namespace detail {
class WatchTable;
}

enum class Direction : std::uint8_t { Read, Write };

/// Keeps a descriptor watched. Destroy or reset it, on the loop's thread, before closing the
/// descriptor; its own callback may do so. It may outlive the loop.
class [[nodiscard]] Watch {
public:
    Watch() = default;
    Watch(Watch &&other) noexcept = default;
    Watch &operator=(Watch &&other) noexcept;
    ~Watch() { reset(); }

    void reset();
    /// False once the watch was reset or replaced, or has reported the end of its stream.
    bool isActive() const;

private:
    friend class detail::WatchTable;

    std::weak_ptr<detail::WatchTable> m_table;
    int m_descriptor = -1;
    Direction m_direction = Direction::Read;
    std::uint64_t m_serial = 0;
};

} // namespace loopscope
