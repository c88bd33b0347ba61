#pragma once

#include <cstddef>
#include <optional>

namespace loopscope::stacks {

/// Offsets in the private structures of the QML engine. They hold for the Qt that we were built
/// with, and no other.
struct QmlLayout {
    // CppStackFrame
    std::size_t frameParent;
    std::size_t frameFunction;
    std::size_t frameInstruction;
    // Function
    std::size_t functionUnit;
    std::size_t functionCompiled;
    // ExecutableCompilationUnit, counted from where `functionUnit` points
    std::size_t unitEngine;
    std::optional<std::size_t> unitShared; ///< From Qt 6.7 the next two lie behind this pointer.
    std::size_t unitData;
    std::size_t unitFileName;
    // CompiledData::Unit
    std::size_t dataStringTable;
    // CompiledData::Function
    std::size_t compiledName;
    std::size_t compiledLocation;
    std::size_t compiledLocals;
    std::size_t compiledLocalCount;
    std::size_t compiledLineCount;
    std::size_t lineEntryBytes;
};

/// Nothing if we were built without Qt's private QML headers.
std::optional<QmlLayout> qmlLayout();

} // namespace loopscope::stacks
