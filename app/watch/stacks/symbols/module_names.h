#pragma once

#include "protocol.h"

#include <elfutils/libdwfl.h>

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace loopscope::symbols {

/// The names in a program or library, from its symbols and its debug information, which may be in
/// a separate file.
class ModuleNames {
public:
    ModuleNames(const QByteArray &path, Detail detail);

    /// Never empty.
    QList<Name> namesAt(quint64 address);

private:
    /// The debug entry that covers some addresses, filed under the first of them.
    struct Extent {
        Dwarf_Addr end;
        Dwarf_Die entry;
    };
    using Extents = std::map<Dwarf_Addr, Extent>;

    struct Unit {
        Extents functions;
        std::unordered_map<const void *, Dwarf_Die> parents; ///< Of functions and their scopes.
    };

    static void add(Extents &extents, Dwarf_Die entry);
    static Dwarf_Die *find(Extents &extents, Dwarf_Addr address);
    static void index(Unit &unit, Dwarf_Die parent);

    Unit &unitOf(Dwarf_Die &entry);
    std::string symbolAt(quint64 address) const;
    std::string scopedName(Dwarf_Die entry);
    QList<Name> debugNamesAt(quint64 address);

    std::unique_ptr<Dwfl, decltype(&dwfl_end)> m_session;
    Dwfl_Module *m_module = nullptr;
    Dwarf_Addr m_bias = 0;
    Extents m_unitExtents;
    std::unordered_map<const void *, Unit> m_units;
};

} // namespace loopscope::symbols
