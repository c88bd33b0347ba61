// loopscope-symbols: unwinds stacks and names addresses for the viewer. See protocol.h.

#include "module_names.h"
#include "unwinder.h"

#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

using namespace loopscope::symbols;

namespace {

class Modules {
public:
    QByteArray answer(const QByteArray &request)
    {
        QDataStream stream(request);
        if (take<Request>(stream) == Request::Name)
            return pack(name(stream));
        const auto mappings = take<QList<Mapping>>(stream);
        return pack(unwind(mappings, take<Stack>(stream), std::bind_front(&Modules::codeOf, this)));
    }

private:
    using Key = std::pair<quint64, QByteArray>; // a program may be rebuilt during a run

    const ModuleCode &codeOf(const Mapping &mapping)
    {
        return m_code.try_emplace({mapping.inode, mapping.path}, mapping.path).first->second;
    }

    QList<QList<Name>> name(QDataStream &stream)
    {
        const auto mapping = take<Mapping>(stream);
        const auto detail = take<Detail>(stream);
        ModuleNames &module =
            m_names.try_emplace({mapping.inode, mapping.path}, mapping.path, detail).first->second;
        QList<QList<Name>> names;
        for (const quint64 address : take<QList<quint64>>(stream)) {
            names.append(module.namesAt(address));
            names.back().back().functionStart =
                codeOf(mapping).functionStart(address).value_or(address);
        }
        return names;
    }

    std::map<Key, ModuleCode> m_code;
    std::map<Key, ModuleNames> m_names;
};

/// Nothing once the viewer has gone.
std::optional<QByteArray> nextRequest()
{
    quint32_be size{};
    if (std::fread(&size, sizeof size, 1, stdin) != 1)
        return std::nullopt;
    QByteArray request(size, Qt::Uninitialized);
    return std::fread(request.data(), size, 1, stdin) == 1 ? std::optional(request) : std::nullopt;
}

} // namespace

int main()
{
    const rlimit none{0, 0};
    ::setrlimit(RLIMIT_CORE, &none);
    // Otherwise libdw may fetch hundreds of megabytes while somebody waits for a stack.
    ::unsetenv("DEBUGINFOD_URLS");
    elf_version(EV_CURRENT);

    Modules modules;
    while (const std::optional<QByteArray> request = nextRequest()) {
        const QByteArray answer = pack(modules.answer(*request));
        std::fwrite(answer.constData(), 1, answer.size(), stdout);
        std::fflush(stdout);
    }
}
