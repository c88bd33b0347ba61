#include "own_code.h"

#include <QDir>
#include <QRegularExpression>

namespace loopscope::stacks {

namespace {

bool matches(const QRegularExpression &pattern, const std::string &text)
{
    return pattern.match(QString::fromStdString(text)).hasMatch();
}

} // namespace

bool isOwnModule(const std::string &path, const std::string &program)
{
    static const QRegularExpression interpreter(R"(/(python[\d.]*t?|qml|qmlscene|qmltestrunner)$)");
    static const QRegularExpression library(
        R"(^(/usr)?/lib(64)?/|/(site|dist)-packages/|/lib/python3|/plugins/[^/]+/libq|)"
        R"(/lib(Qt[56]|python|stdc\+\+|c\+\+)[^/]*$)");
    if (path == program)
        return !matches(interpreter, path);
    // A folder with pkg-config's files is one into which packages are installed.
    return path.starts_with('/') && !matches(library, path) &&
           !QFileInfo(QString::fromStdString(path)).dir().exists("pkgconfig");
}

bool isOwnFunction(const Frame &frame)
{
    static const QRegularExpression libraryFile(
        R"(^/usr/(include|lib)/|/include/(c\+\+/|qt[56]?/|Qt[A-Z])|/Qt[A-Z]\w+/q\w+\.h$|)"
        R"(/moc_[^/]+\.cpp$|\.moc$)");
    static const QRegularExpression libraryFunction(
        R"(^(std|__gnu_cxx|QtPrivate|QTest|__sanitizer|__asan)::|^_start$|^_*(interceptor|asan)_|)"
        R"(::qt_(static_)?metacall$)");
    return !matches(libraryFile, frame.file) && !matches(libraryFunction, frame.function);
}

bool isOwnScript(const std::string &file)
{
    static const QRegularExpression library(
        R"(/(site|dist)-packages/|/lib(64)?/python3|^<frozen |^qrc:/+qt-project\.org/|/qml/Qt[A-Z])");
    return !matches(library, file);
}

} // namespace loopscope::stacks
