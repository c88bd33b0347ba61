#pragma once

#include <QAbstractEventDispatcher>
#include <QCoreApplication>

#include <array>
#include <optional>
#include <stdexcept>

namespace loopscope::bench {

/// A Qt application with the dispatcher of one's choice.
class QtHost {
public:
    enum Dispatcher : bool { Plain, Glib };

    explicit QtHost(Dispatcher dispatcher)
    {
        qputenv("QT_NO_GLIB", dispatcher == Plain ? "1" : "");
        m_application.emplace(m_count, m_arguments.data());
        if (QAbstractEventDispatcher::instance()->inherits("QEventDispatcherGlib") !=
            (dispatcher == Glib))
            throw std::runtime_error("Qt did not use the dispatcher that was asked for");
    }

    /// Counts, and ends `exec()` at `size`.
    static auto counter(int &done, int size)
    {
        return [&done, size] {
            if (++done == size)
                QCoreApplication::exit();
        };
    }

private:
    int m_count = 1;
    std::string m_name = "bench";
    std::array<char *, 2> m_arguments{m_name.data(), nullptr};
    std::optional<QCoreApplication> m_application;
};

} // namespace loopscope::bench
