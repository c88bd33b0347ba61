#pragma once

#include "scope_exit.h"
#include "work.h"

#include <array>
#include <memory>
#include <utility>

namespace loopscope::detail {

/// First in, first out. Work stays where it was put, so it can run in place while more is added,
/// and emptied blocks are used again, so a steady load allocates nothing.
class WorkQueue {
public:
    WorkQueue();
    WorkQueue(const WorkQueue &) = delete;
    WorkQueue &operator=(const WorkQueue &) = delete;
    ~WorkQueue();

    bool isEmpty() const { return m_front == m_back; }

    /// Takes the fields of a `Work`, or a whole one.
    template <class... Fields> void push(Fields &&...fields)
    {
        new (&m_back->work) Work{std::forward<Fields>(fields)...};
        if (++m_back == m_last->slots.end()) [[unlikely]]
            addBlock();
    }

    /// Fixes which work is in this round. What is pushed from here on waits for the next.
    void snapshot() { m_roundEnd = m_back; }
    bool hasReady() const { return m_front != m_roundEnd; }
    /// Passes the first work to `run`, and removes it.
    void fireNext(const auto &run)
    {
        const ScopeExit remove([this, slot = m_front] {
            slot->work.~Work();
            m_front = slot + 1;
            if (m_front == m_first->slots.end()) [[unlikely]]
                retireBlock();
        });
        run(m_front->work);
    }

    void swap(WorkQueue &other) noexcept;

private:
    static constexpr std::size_t blockSize = 256;

    union alignas(64) Slot {
        Slot() {}
        ~Slot() {}
        Work work;
    };
    struct Block {
        std::array<Slot, blockSize> slots;
        std::unique_ptr<Block> next;
    };

    void addBlock() noexcept;
    void retireBlock();

    std::unique_ptr<Block> m_first;
    Block *m_last;
    std::unique_ptr<Block> m_spare;
    Slot *m_front;
    Slot *m_roundEnd;
    Slot *m_back; // always free
};

} // namespace loopscope::detail
