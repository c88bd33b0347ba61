#pragma once

#include <QString>

#include <array>

namespace loopscope {

/// A lesson has two halves, which index its arrays.
enum Half : std::uint8_t { Problem, Fix };

/// All that a lesson says before it has run.
struct LessonText {
    QString name;
    QString title;
    QString question;
    QString explanation;
    QString metric;
    std::array<QString, 2> captions;
    /// Whether to list each job's blocked time beside the timelines.
    bool showsTable = false;
    std::array<QString, 2> code{};
};

} // namespace loopscope
