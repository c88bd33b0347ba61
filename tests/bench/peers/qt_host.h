#pragma once

#include <QAbstractEventDispatcher>
#include <QCoreApplication>

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

namespace loopscope::bench {

enum class Dispatcher : bool { Plain, Glib };

/// A Qt application with the dispatcher of one's choice.
template <Dispatcher dispatcher> class QtHost {
public:
    QtHost()
    {
        qputenv("QT_NO_GLIB", dispatcher == Dispatcher::Plain ? "1" : "");
        m_application.emplace(m_count, m_arguments.data());
        if (QAbstractEventDispatcher::instance()->inherits("QEventDispatcherGlib") !=
            (dispatcher == Dispatcher::Glib))
            throw std::runtime_error("Qt did not use the dispatcher that was asked for");
    }

    static void run() { QCoreApplication::exec(); }
    static void stop() { QCoreApplication::exit(); }

private:
    int m_count = 1;
    std::string m_name = "bench";
    std::array<char *, 2> m_arguments{m_name.data(), nullptr};
    std::optional<QCoreApplication> m_application;
};

} // namespace loopscope::bench
