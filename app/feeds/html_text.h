#pragma once

#include <QString>

#include <cstdint>
#include <stop_token>

namespace loopscope {

enum class Html : std::uint8_t {
    Declared, ///< The format says that the field is HTML.
    Possible  ///< As in an RSS title, where some publishers write HTML and others text.
};

/// The text that a reader would see, though with its spaces untidied. What only looks like a tag,
/// as in "Why <b> matters" or "vector<int>", stays. Throws `Failure` when asked to stop.
QString htmlToText(const QString &html, Html kind, const std::stop_token &stop);

/// Whether the words on either side of such a tag are separate ones.
bool separatesWords(const char *tagName);

/// What "&name;" stands for in HTML. Empty if nothing.
QString htmlEntity(const char *name);

} // namespace loopscope
