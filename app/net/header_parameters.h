#pragma once

#include <QByteArray>

namespace loopscope {

/// The value of `name` in a header such as `attachment; name="a \"b\""`, with its quoting undone.
/// `name` is in lower case. Empty if there is none.
QByteArray headerParameter(const QByteArray &header, const char *name);

} // namespace loopscope
