#include "app/lessons/lesson_run.h"
#include "app/system/interrupt.h"
#include "commands.h"
#include "terminal.h"

#include <QJsonArray>

namespace loopscope {

namespace {

void listLessons(bool json)
{
    QJsonArray list;
    for (const Lesson &lesson : allLessons()) {
        const LessonText &text = lesson.text;
        list.append(QJsonObject{{"lesson", text.name},
                                {"title", text.title},
                                {"question", text.question},
                                {"metric", text.metric}});
        if (!json)
            terminal::print(text.name.leftJustified(15) + text.question);
    }
    if (json)
        terminal::printJson({{"lessons", list}});
}

const Lesson &lessonNamed(const QString &name)
{
    QStringList names;
    for (const Lesson &lesson : allLessons()) {
        if (lesson.text.name == name)
            return lesson;
        names << lesson.text.name;
    }
    throw UsageError(
        Lesson::tr("There is no such lesson. The lessons are %1.").arg(names.join(", ")));
}

void printHalf(const Lesson &lesson, Half half, const History &trace)
{
    const LessonText &text = lesson.text;
    terminal::print((half == Problem ? Lesson::tr("Problem: %1") : Lesson::tr("Fix: %1"))
                        .arg(text.captions.at(half)));
    terminal::print("    " + QString(text.code.at(half)).replace("\n", "\n    "));
    if (text.showsTable) {
        for (const JobRecord &job : trace.jobs)
            terminal::print(
                Lesson::tr("  %1 blocked %2")
                    .arg(QString::fromStdString(jobName(job.key, job.id)).leftJustified(20),
                         Wording::duration(job.blocked)));
    }
    terminal::print("  " + text.metric + ": " + Wording::duration(lesson.measure(trace)) + "\n\n");
}

} // namespace

int runLesson(const CommandLine &line)
{
    if (line.arguments.isEmpty()) {
        listLessons(line.json);
        return Success;
    }
    const Lesson &lesson = lessonNamed(line.arguments.first());
    if (!line.json)
        terminal::print(lesson.text.question + "\n\n" + lesson.text.explanation + "\n\n");

    Recorder betweenRuns;
    ThreadWatcher watcher(betweenRuns);
    const Interrupt interrupt([](int) {
        QMetaObject::invokeMethod(
            QCoreApplication::instance(), [] { QCoreApplication::exit(Cancelled); },
            Qt::QueuedConnection);
    });
    std::array<Snapshot, 2> traces;
    std::unique_ptr<LessonRun> run;
    QString error;
    const std::function<void(Half)> start = [&](Half half) {
        run = std::make_unique<LessonRun>(lesson, half, watcher, [&, half](const QString &failure) {
            traces.at(half) = std::exchange(run, nullptr)->trace()->snapshot();
            error = failure;
            if (error.isEmpty() && !line.json)
                printHalf(lesson, half, *traces.at(half));
            if (error.isEmpty() && half == Problem)
                start(Fix);
            else
                QCoreApplication::exit(Success);
        });
    };
    start(Problem);
    if (QCoreApplication::exec() == Cancelled) {
        if (line.json)
            terminal::printJson({{"lesson", lesson.text.name}, {"outcome", "cancelled"}});
        return Cancelled;
    }
    if (!error.isEmpty())
        throw Failure(error);

    const QString verdict = lesson.verdict(*traces[Problem], *traces[Fix]);
    if (!line.json) {
        terminal::print(verdict);
        return Success;
    }
    terminal::printJson({{"lesson", lesson.text.name},
                         {"metric", lesson.text.metric},
                         {"unit", "ms"},
                         {"problem", toMilliseconds(lesson.measure(*traces[Problem]))},
                         {"fix", toMilliseconds(lesson.measure(*traces[Fix]))},
                         {"verdict", verdict}});
    return Success;
}

} // namespace loopscope
