#pragma once

#include "scope_exit.h"
#include "work.h"

#include <loopscope/driver.h>

#include <array>
#include <memory>
#include <vector>

namespace loopscope::detail {

/// The watched descriptors, and which of them are ready. Loop's thread.
///
/// Every watch has a serial number, so readiness noted for a watch that has since been removed
/// never reaches a newer one on the same descriptor number.
class WatchTable : public std::enable_shared_from_this<WatchTable> {
public:
    explicit WatchTable(Driver &driver) : m_driver(driver) {}

    Watch add(int descriptor, Direction direction, Work &&work);
    void clear();
    std::size_t size() const { return m_size; }

    void noteReady(int descriptor, Direction direction, bool doubtful);
    bool anyNoted() const { return !m_noted.empty(); }

    /// Fixes which watches are ready in this round.
    void snapshot();
    bool hasReady();
    /// Passes the first ready watch's work to `run`. Only after `hasReady()`.
    void fireNext(const auto &run)
    {
        const Report ready = m_round[m_next++];
        const State state = ready.doubtful ? check(ready.key) : State::Ready;
        Work work = std::move(slot(ready.key).work);
        const ScopeExit putBack([&] { afterCallback(ready.key, std::move(work), state); });
        if (state != State::NotReady)
            run(work);
    }

private:
    friend class loopscope::Watch;

    enum class State : std::uint8_t { NotReady, Ready, Ended };

    struct Key {
        int descriptor;
        Direction direction;
        std::uint64_t serial;
    };
    struct Report {
        Key key;
        bool doubtful;
    };
    struct Slot {
        Work work;
        std::uint64_t serial = 0; // zero while unwatched
        bool noted = false;       // ready, and its callback has not returned yet
        bool muted = false;       // hidden from the driver until then
    };

    static State check(Key key);
    Slot &slot(Key key);
    bool isLive(Key key) { return slot(key).serial == key.serial; }
    void remove(Key key);
    void afterCallback(Key key, Work &&work, State state);
    void tellDriver(int descriptor);

    Driver &m_driver;
    std::vector<std::array<Slot, 2>> m_slots; // by descriptor, then direction
    std::vector<Report> m_noted;
    std::vector<Report> m_round;
    std::size_t m_next = 0;
    std::size_t m_size = 0;
    std::uint64_t m_lastSerial = 0;
};

} // namespace loopscope::detail
