#pragma once

#include <QString>

#include <stdexcept>

namespace loopscope {

/// An error whose message is meant for the user.
class Failure : public std::runtime_error {
public:
    explicit Failure(const QString &message) : std::runtime_error(message.toStdString()) {}
};

} // namespace loopscope
