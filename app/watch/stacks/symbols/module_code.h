#pragma once

#include "protocol.h"

#include <QByteArrayView>

#include <elfutils/libdw.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

namespace loopscope::symbols {

/// The part of a program or library that is loaded: its instructions and its unwinding rules. No
/// debug file is read for these, so a damaged one cannot spoil a stack.
class ModuleCode {
public:
    using Rules = std::unique_ptr<Dwarf_Frame, decltype(&std::free)>;

    /// One whose file cannot be read knows nothing.
    explicit ModuleCode(const QByteArray &path);

    /// The address that the file gives to the byte at this offset in it.
    quint64 addressAt(quint64 offset) const;
    /// Fewer if the module ends first.
    QByteArrayView bytesAt(quint64 address, qsizetype size) const;
    /// Null if there are none for this address.
    Rules rulesAt(quint64 address) const;
    /// Known even in stripped code, from the index of the unwinding rules.
    std::optional<quint64> functionStart(quint64 address) const;

private:
    struct IndexEntry {
        qint32 function;
        qint32 rules;
    };

    void readIndex(const GElf_Phdr &segment);

    std::unique_ptr<Elf, decltype(&elf_end)> m_elf{nullptr, elf_end};
    std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)> m_rules{nullptr, dwarf_cfi_end};
    QByteArrayView m_file;
    std::vector<GElf_Phdr> m_segments;
    quint64 m_indexBase = 0;
    std::vector<IndexEntry> m_index;
};

/// The code that the kernel lends to every process. Ours is the same as the program's.
constexpr char kernelModule[] = "[vdso]";

/// Null unless it is a regular file, or the kernel's module.
Elf *openElf(const QByteArray &path);

} // namespace loopscope::symbols
