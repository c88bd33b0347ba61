#pragma once

#include <utility>

namespace loopscope::detail {

/// Keeps the loop's books right when a callback throws.
template <class F> class ScopeExit {
public:
    explicit ScopeExit(F action) : m_action(std::move(action)) {}
    ScopeExit(const ScopeExit &) = delete;
    ScopeExit &operator=(const ScopeExit &) = delete;
    ~ScopeExit() { m_action(); }

private:
    F m_action;
};

} // namespace loopscope::detail
