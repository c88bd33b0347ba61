#include "short_name.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace loopscope::symbols {

namespace {

/// The length of the bracketed text with which `text` begins.
std::size_t bracketedLength(std::string_view text)
{
    // Within round brackets, an angle may be a comparison or an arrow.
    int round = 0;
    int other = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        round += (letter == '(') - (letter == ')');
        if (round == 0)
            other += (letter == '<' || letter == '[') - (letter == '>' || letter == ']');
        if (round == 0 && other == 0)
            return index + 1;
    }
    return text.size();
}

/// The length of the operator's name with which `text` begins, just after the word "operator".
std::size_t operatorLength(std::string_view text)
{
    if (text.starts_with("()"))
        return 2;
    const std::size_t end = text.starts_with(' ') ? text.find_first_of("(<")
                                                  : text.find_first_not_of("+-*/%^&|~!=<>,[]");
    return std::min(end, text.size());
}

std::string withoutDetail(std::string_view text)
{
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    std::string name;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with(anonymous)) {
            length = anonymous.size();
        } else if (text.starts_with("operator") && (name.empty() || name.ends_with(':'))) {
            length = 8 + operatorLength(text.substr(8));
            name += text.substr(0, length);
            length += text.substr(length).starts_with(" <") ? 1 : 0;
        } else if (text[0] == '(' || text[0] == '<' || text[0] == '[') {
            length = bracketedLength(text);
            if (text[0] == '(' && text.substr(length).starts_with(' ') && name != "decltype")
                length = std::min(text.find("::", length), text.size()); // const, & and the like
        } else if (text[0] == ' ') {
            name.clear(); // that was the return type
        } else {
            name += text[0];
        }
        text.remove_prefix(length);
    }
    return name;
}

/// GCC calls a lambda `{lambda#1}::operator()`, and Clang `$_0::operator()`.
std::string withPlainLambdas(std::string name)
{
    constexpr std::string_view call = "::operator()";
    for (const char *mark : {"{lambda#", "$_"}) {
        for (std::size_t start = 0; (start = name.find(mark, start)) != std::string::npos;) {
            std::size_t end = std::min(name.find("::", start), name.size());
            end += std::string_view(name).substr(end).starts_with(call) ? call.size() : 0;
            name.replace(start, end - start, "{lambda}");
        }
    }
    return name;
}

} // namespace

std::string shortName(const std::string &symbol)
{
    // Suffixes are versions (`@GLIBC_2.34`), or mark copies that the optimiser made (`.cold`).
    const std::string bare = symbol.substr(0, symbol.find_first_of(".@", 1));
    if (!bare.starts_with("_Z"))
        return bare.starts_with("__GI_") ? bare.substr(5) : bare; // glibc's internal aliases
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr), std::free);
    return demangled ? withPlainLambdas(withoutDetail(demangled.get())) : bare;
}

} // namespace loopscope::symbols
