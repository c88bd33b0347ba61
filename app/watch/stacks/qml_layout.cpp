#include "qml_layout.h"

#ifdef LOOPSCOPE_QML_FRAMES
#include <private/qv4executablecompilationunit_p.h>
#include <private/qv4function_p.h>
#include <private/qv4stackframe_p.h>
#endif

namespace loopscope::stacks {

std::optional<QmlLayout> qmlLayout()
{
#ifdef LOOPSCOPE_QML_FRAMES
    using Unit = QV4::ExecutableCompilationUnit;
    using SharedUnit = QV4::CompiledData::CompilationUnit;
    using Compiled = QV4::CompiledData::Function;
    static_assert(offsetof(QV4::EngineBase, currentStackFrame) == 0);

    QmlLayout layout{};
    layout.frameParent = offsetof(QV4::CppStackFrameBase, parent);
    layout.frameFunction = offsetof(QV4::CppStackFrameBase, v4Function);
    layout.frameInstruction = offsetof(QV4::CppStackFrameBase, instructionPointer);
    layout.functionUnit = offsetof(QV4::Function, compilationUnit);
    layout.functionCompiled = offsetof(QV4::Function, compiledFunction);

    // A function points to that base class of its unit which begins with the strings.
    const std::size_t base = offsetof(Unit, runtimeStrings);
    layout.unitEngine = offsetof(Unit, engine) - base;
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
    layout.unitShared = offsetof(Unit, m_compilationUnit) - base;
#endif
    layout.unitData = offsetof(SharedUnit, data);
    layout.unitFileName = offsetof(SharedUnit, m_fileName);
    layout.dataStringTable = offsetof(QV4::CompiledData::Unit, offsetToStringTable);

    layout.compiledName = offsetof(Compiled, nameIndex);
    layout.compiledLocation = offsetof(Compiled, location);
    layout.compiledLocals = offsetof(Compiled, localsOffset);
    layout.compiledLocalCount = offsetof(Compiled, nLocals);
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    layout.compiledLineCount = offsetof(Compiled, nLineAndStatementNumbers);
    layout.lineEntryBytes = sizeof(QV4::CompiledData::CodeOffsetToLineAndStatement);
#else
    layout.compiledLineCount = offsetof(Compiled, nLineNumbers);
    layout.lineEntryBytes = sizeof(QV4::CompiledData::CodeOffsetToLine);
#endif
    return layout;
#else
    return std::nullopt;
#endif
}

} // namespace loopscope::stacks
