#include "module_names.h"

#include "short_name.h"

#include <QDir>

#include <dwarf.h>

namespace loopscope::symbols {

namespace {

constexpr char lambda[] = "{lambda}";

int findNoDebugFile(Dwfl_Module *, void **, const char *, Dwarf_Addr, const char *, const char *,
                    GElf_Word, char **)
{
    return -1;
}

constexpr Dwfl_Callbacks withDebugFiles{nullptr, dwfl_standard_find_debuginfo, nullptr, nullptr};
constexpr Dwfl_Callbacks withoutDebugFiles{nullptr, findNoDebugFile, nullptr, nullptr};

const char *textOf(Dwarf_Die &entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

Dwarf_Word numberOf(Dwarf_Die &entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &number);
    return number;
}

/// The entry that says what a function is called and what it belongs to.
Dwarf_Die declarationOf(Dwarf_Die entry)
{
    for (const unsigned name :
         {DW_AT_abstract_origin, DW_AT_abstract_origin, DW_AT_specification}) {
        Dwarf_Attribute attribute;
        if (Dwarf_Die target; dwarf_formref_die(dwarf_attr(&entry, name, &attribute), &target))
            entry = target;
    }
    return entry;
}

QByteArray fullPath(Dwarf_Die &unit, const char *file)
{
    const char *folder = textOf(unit, DW_AT_comp_dir);
    if (!file || !folder || folder[0] != '/')
        return file;
    return QDir::cleanPath(QDir(folder).filePath(file)).toUtf8();
}

/// Adds the inlined functions within `scope` that hold the address, outermost first.
void addInlined(Dwarf_Die scope, Dwarf_Addr address, std::vector<Dwarf_Die> &functions)
{
    Dwarf_Die child;
    for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram || dwarf_haspc(&child, address) != 1)
            continue;
        if (tag == DW_TAG_inlined_subroutine)
            functions.push_back(child);
        addInlined(child, address, functions);
        return;
    }
}

/// GCC gives a lambda no line of its own, so that of its first instruction stands in.
int firstLineOf(Dwarf_Die &unit, Dwarf_Die &function)
{
    int line = static_cast<int>(numberOf(function, DW_AT_decl_line));
    Dwarf_Addr start = 0;
    Dwarf_Addr unused = 0;
    if (line == 0 && dwarf_ranges(&function, 0, &unused, &start, &unused) > 0)
        dwarf_lineno(dwarf_getsrc_die(&unit, start), &line);
    return line;
}

} // namespace

ModuleNames::ModuleNames(const QByteArray &path, Detail detail)
    : m_session(dwfl_begin(detail == Detail::DebugInfo ? &withDebugFiles : &withoutDebugFiles),
                dwfl_end)
{
    if (detail == Detail::Nothing || !path.startsWith('/'))
        return;
    m_module = dwfl_report_elf(m_session.get(), path.constData(), path.constData(), -1, 0, true);
    dwfl_report_end(m_session.get(), nullptr, nullptr);
    if (!m_module || detail != Detail::DebugInfo)
        return;

    // Clang writes no index of addresses, so every unit is asked for its own.
    Dwarf *debugInfo = dwfl_module_getdwarf(m_module, &m_bias);
    Dwarf_CU *unit = nullptr;
    Dwarf_Die entry;
    while (dwarf_get_units(debugInfo, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0)
        add(m_unitExtents, entry);
}

void ModuleNames::add(Extents &extents, Dwarf_Die entry)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
        if (start > 1 && start < end) // the linker puts what it has dropped at 0 or 1
            extents.insert({start, {end, entry}});
    }
}

Dwarf_Die *ModuleNames::find(Extents &extents, Dwarf_Addr address)
{
    const auto after = extents.upper_bound(address);
    if (after == extents.begin() || std::prev(after)->second.end <= address)
        return nullptr;
    return &std::prev(after)->second.entry;
}

void ModuleNames::index(Unit &unit, Dwarf_Die parent)
{
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        switch (dwarf_tag(&child)) {
        case DW_TAG_subprogram:
            add(unit.functions, child);
            [[fallthrough]];
        case DW_TAG_namespace:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_lexical_block:
            unit.parents.emplace(child.addr, parent);
            index(unit, child);
            break;
        default:
            break;
        }
    }
}

/// One pass over a unit, when it is first needed, makes every later address in it quick.
ModuleNames::Unit &ModuleNames::unitOf(Dwarf_Die &entry)
{
    Dwarf_Die top{};
    dwarf_diecu(&entry, &top, nullptr, nullptr);
    const auto [unit, isNew] = m_units.try_emplace(top.addr);
    if (isNew)
        index(unit->second, top);
    return unit->second;
}

std::string ModuleNames::symbolAt(quint64 address) const
{
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char *name =
        dwfl_module_addrinfo(m_module, address, &offset, &symbol, nullptr, nullptr, nullptr);
    // In stripped code the nearest symbol is most often another function's.
    return name && offset < symbol.st_size ? shortName(name) : "";
}

std::string ModuleNames::scopedName(Dwarf_Die entry)
{
    if (const char *symbol = textOf(entry, DW_AT_linkage_name);
        symbol && symbol[0] == '_' && symbol[1] == 'Z')
        return shortName(symbol);

    entry = declarationOf(entry);
    const char *ownName = dwarf_diename(&entry);
    std::string name = ownName ? ownName : "";
    if (!name.starts_with("operator") || name.starts_with("operator()"))
        name = name.substr(0, name.find('<'));

    const Unit &unit = unitOf(entry);
    const auto found = unit.parents.find(entry.addr);
    if (found == unit.parents.end() || !unit.parents.contains(found->second.addr))
        return name; // its parent is the unit itself
    Dwarf_Die parent = found->second;
    if (name == "operator()" && !dwarf_diename(&parent))
        name = lambda;
    const std::string scope = scopedName(parent);
    return scope.empty() || name.empty() ? scope + name : scope + "::" + name;
}

QList<Name> ModuleNames::debugNamesAt(quint64 address)
{
    const Dwarf_Addr place = address - m_bias;
    Dwarf_Die *unit = find(m_unitExtents, place);
    if (!unit)
        return {};
    Name name;
    Dwarf_Line *line = dwarf_getsrc_die(unit, place);
    name.file = fullPath(*unit, dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &name.line);

    // With -gsplit-dwarf, all but the lines are in a file of their own.
    Dwarf_Die split{};
    dwarf_cu_info(unit->cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
    const Dwarf_Die *outermost = find(unitOf(split.addr ? split : *unit).functions, place);
    if (!outermost)
        return {name};
    std::vector functions{*outermost};
    addInlined(*outermost, place, functions);

    Dwarf_Files *files = nullptr;
    dwarf_getsrcfiles(unit, &files, nullptr);
    QList<Name> names;
    for (; !functions.empty(); functions.pop_back()) {
        Dwarf_Die &function = functions.back();
        name.function = QByteArray::fromStdString(scopedName(function));
        name.firstLine = name.function.endsWith(lambda) ? firstLineOf(*unit, function) : 0;
        names.append(name);
        // The function around this one is at the line from which this one was called.
        name.file = fullPath(
            *unit, dwarf_filesrc(files, numberOf(function, DW_AT_call_file), nullptr, nullptr));
        name.line = static_cast<qint32>(numberOf(function, DW_AT_call_line));
    }
    return names;
}

QList<Name> ModuleNames::namesAt(quint64 address)
{
    QList<Name> names = debugNamesAt(address);
    if (names.isEmpty())
        names.append(Name{});
    // Terse debug information (-g1) leaves out the class, which the symbol has.
    if (QByteArray &function = names.back().function; !function.contains("::")) {
        const std::string symbol = symbolAt(address);
        if (function.isEmpty() || symbol.find("::") != std::string::npos)
            function = QByteArray::fromStdString(symbol);
    }
    return names;
}

} // namespace loopscope::symbols
