#include "module_code.h"

#include <dwarf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace loopscope::symbols {

Elf *openElf(const QByteArray &path)
{
    if (path == kernelModule) {
        const auto *header = std::bit_cast<const Elf64_Ehdr *>(::getauxval(AT_SYSINFO_EHDR));
        if (!header)
            return nullptr;
        static QByteArray image(
            reinterpret_cast<const char *>(header),
            static_cast<qsizetype>(header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr)));
        return elf_memory(image.data(), image.size());
    }
    const int file = ::open(path.constData(), O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return nullptr;
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP_PRIVATE, nullptr);
    elf_cntl(elf, ELF_C_FDDONE);
    ::close(file);
    return elf;
}

ModuleCode::ModuleCode(const QByteArray &path)
{
    m_elf.reset(openElf(path));
    std::size_t size = 0;
    const char *file = elf_rawfile(m_elf.get(), &size);
    if (!file)
        return;
    m_file = {file, static_cast<qsizetype>(size)};
    m_rules.reset(dwarf_getcfi_elf(m_elf.get()));

    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(m_elf.get(), index, &segment); ++index) {
        if (segment.p_offset > size || segment.p_filesz > size - segment.p_offset)
            continue;
        if (segment.p_type == PT_LOAD)
            m_segments.push_back(segment);
        else if (segment.p_type == PT_GNU_EH_FRAME)
            readIndex(segment);
    }
}

/// `.eh_frame_hdr` has a header of 12 bytes and then a sorted table, in every linker's output.
void ModuleCode::readIndex(const GElf_Phdr &segment)
{
    constexpr std::size_t headerBytes = 12;
    const char *header = m_file.data() + segment.p_offset;
    if (segment.p_filesz <= headerBytes || header[3] != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return;
    quint32 count = 0;
    std::memcpy(&count, header + 8, sizeof count);
    m_index.resize(
        std::min<std::size_t>(count, (segment.p_filesz - headerBytes) / sizeof(IndexEntry)));
    std::copy_n(header + headerBytes, m_index.size() * sizeof(IndexEntry),
                reinterpret_cast<char *>(m_index.data()));
    m_indexBase = segment.p_vaddr;
}

quint64 ModuleCode::addressAt(quint64 offset) const
{
    for (const GElf_Phdr &segment : m_segments) {
        if (offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    }
    return offset;
}

QByteArrayView ModuleCode::bytesAt(quint64 address, qsizetype size) const
{
    for (const GElf_Phdr &segment : m_segments) {
        if (const quint64 into = address - segment.p_vaddr; into < segment.p_filesz)
            return {m_file.data() + segment.p_offset + into,
                    std::min(size, static_cast<qsizetype>(segment.p_filesz - into))};
    }
    return {};
}

ModuleCode::Rules ModuleCode::rulesAt(quint64 address) const
{
    Dwarf_Frame *rules = nullptr;
    const bool found = dwarf_cfi_addrframe(m_rules.get(), address, &rules) == 0;
    return {found ? rules : nullptr, std::free};
}

std::optional<quint64> ModuleCode::functionStart(quint64 address) const
{
    const auto after =
        std::ranges::upper_bound(m_index, static_cast<qint64>(address - m_indexBase), {},
                                 [](IndexEntry entry) { return qint64{entry.function}; });
    if (after == m_index.begin() || !rulesAt(address))
        return std::nullopt;
    return m_indexBase + std::prev(after)->function;
}

} // namespace loopscope::symbols
