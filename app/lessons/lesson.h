#pragma once

#include "app/tasks/task.h"
#include "loop/trace/recorder.h"
#include "loop/vocabulary/lesson_values.h"
#include "loop/vocabulary/wording.h"

#include <loopscope/loop.h>

#include <array>
#include <functional>
#include <vector>

namespace loopscope {

/// A question, and the two runs that answer it.
///
/// The code that a lesson shows is cut from its own source file: the lines between `// [problem]`
/// or `// [fix]` and the next `// [end]`. Keep them under 52 columns.
struct Lesson {
    Q_DECLARE_TR_FUNCTIONS(Lesson)

public:
    /// Starts a run on a fresh loop that knows every task. The run is over when no job is left.
    struct Script {
        std::function<void(Loop &)> start;
        LoopOptions options{};
    };

    LessonText text;
    Script problem;
    Script fix;
    /// Lower is better.
    std::function<Duration(const History &)> measure;
    std::function<QString(const History &problem, const History &fix)> verdict;
};

/// In the order of teaching. The list is in CMakeLists.txt.
const std::vector<Lesson> &allLessons();

/// Fills in `lesson.text.code` from its source file, which is built into the program.
Lesson withCode(Lesson lesson, const QString &sourceFile);

// For scripts.

/// An event for one of the window's tasks.
Event task(const QString &name, Mode mode, const QString &target = {});
/// Real work: searches for primes for that long, and says how many it found.
std::string compute(Duration time);
/// Dispatches a job with the key "timer" that does nothing, after `delay`.
void setTimer(Loop &loop, Duration delay);

// For measures and verdicts.

/// The first job with that key. Throws `Failure` if there is none.
const JobRecord &jobWithKey(const History &trace, std::string_view key);
/// How long after it was due the job of `setTimer()` started.
Duration timerLateness(const History &trace);

} // namespace loopscope
