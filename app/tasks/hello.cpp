#include "task.h"

#include <QCoreApplication>

namespace loopscope::tasks {

Task hello()
{
    return {.info = {"hello", QCoreApplication::translate("Hello", "Hello"),
                     QCoreApplication::translate(
                         "Hello", "Answers at once, unless something is in its way")},
            .key = "hello",
            .run = [](const TaskInput &input, Job &) {
                const QString question =
                    input.target.isEmpty() ? "How are you doing today?" : input.target;
                return "Hello! " + question.toStdString();
            }};
}

} // namespace loopscope::tasks
