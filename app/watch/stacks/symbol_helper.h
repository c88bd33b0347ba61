#pragma once

#include "process_view.h"

#include <QProcess>

#include <map>
#include <stop_token>

namespace loopscope::stacks {

/// Puts questions to `loopscope-symbols`, and waits for the answers. If a module makes it crash or
/// hang, a new one is asked for less about that module. One thread only.
class SymbolHelper {
public:
    /// Once `giveUp` is signalled, nothing is waited for.
    SymbolHelper(QString program, std::stop_token giveUp);
    ~SymbolHelper();

    /// Never empty.
    QList<symbols::Call> unwind(const Mappings &mappings, const symbols::Stack &stack);
    /// A list for each address, none of them empty.
    QList<QList<symbols::Name>> name(const symbols::Mapping &module,
                                     const QList<quint64> &addresses);

    bool isDamaged(const QByteArray &path) const { return m_detail.contains(path); }
    /// Why there are no stacks at all. Otherwise empty.
    std::string problem() const;

private:
    template <class Answer> std::optional<Answer> ask(const QByteArray &request);
    void stop();

    const QString m_program;
    const std::stop_token m_giveUp;
    QProcess m_process;
    int m_failedUnwinds = 0;
    std::map<QByteArray, symbols::Detail> m_detail; // of the modules that have caused trouble
};

} // namespace loopscope::stacks
