#include "inbox.h"

#include <algorithm>

namespace loopscope::detail {

namespace {

// Other threads can send faster than the loop runs. If a round took it all, each round would be
// longer than the last, with timers and descriptors waiting behind it.
constexpr int sharePerRound = 64;

} // namespace

Admission<> Inbox::post(Callback &&callback)
{
    std::unique_lock lock(m_lock);
    if (m_state != State::Open)
        return Refusal::ShuttingDown;
    if (m_queue.postsWaiting() >= m_postLimit)
        return Refusal::QueueFull;
    m_queue.push(std::move(callback), nullptr, Source::Post);
    unlockAndWake(lock);
    return {};
}

void Inbox::unlockAndWake(std::unique_lock<SpinLock> &lock)
{
    if (m_hasWaiting)
        return; // whoever added the first has woken the loop
    m_hasWaiting = true;
    const bool shuttingDown = m_state != State::Open;
    lock.unlock();
    if (shuttingDown)
        m_hasWaiting.notify_one();
    m_driver.wake();
}

void Inbox::snapshot()
{
    m_share = sharePerRound;
    if (m_queue.hasReady() || !m_hasWaiting)
        return;
    m_queue.forgetFired();
    const std::scoped_lock lock(m_lock);
    m_queue.snapshot();
    m_hasWaiting = false;
}

bool Inbox::hasRoomForPosts() const
{
    const std::scoped_lock lock(m_lock);
    return m_queue.postsWaiting() < m_postLimit;
}

std::size_t Inbox::posts() const
{
    const std::scoped_lock lock(m_lock);
    return m_queue.postsReady() + m_queue.postsWaiting();
}

void Inbox::refusePosts()
{
    const std::scoped_lock lock(m_lock);
    m_state = std::max(m_state, State::RefusingPosts);
}

void Inbox::close()
{
    const std::scoped_lock lock(m_lock);
    m_state = State::Closed;
}

} // namespace loopscope::detail
