#pragma once

// What the window knows of tasks: how to offer them, ask for them and show what they gave.

#include <loopscope/event.h>

#include <QDateTime>
#include <QList>
#include <QString>
#include <QUrl>

namespace loopscope {

struct TaskInfo {
    QString name; ///< As on the command line.
    QString label;
    QString hint;
};

struct TaskRequest {
    QString task;
    /// A text, path, URL or source such as "demo:slow". Empty asks for the built-in demo.
    QString target{};
    Mode mode = Mode::Worker;
    Duration delay{};
    QString output{}; ///< The file or folder for a download.
    QString apiKey{};
};

struct Story {
    QString title{};
    QString byline{};
    QUrl url{};
    QDateTime date{}; ///< Invalid if the feed's was missing or malformed.

    QString headline() const { return byline.isEmpty() ? title : title + " - " + byline; }
};

/// The `Output::details` of a task. It stays out of the log and of traces.
struct TaskResult {
    QString text{};
    bool isCut = false; ///< The text itself says where.
    QList<Story> stories{};
    QString attribution{};
    QString path{}; ///< Of a saved file.
};

/// A task's details, or just its text if it gave none.
inline TaskResult taskResultOf(const Result &result)
{
    if (const auto *details = std::any_cast<TaskResult>(&result.output.details))
        return *details;
    return {.text = QString::fromStdString(result.output.text)};
}

} // namespace loopscope
