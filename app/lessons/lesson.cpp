#include "lesson.h"

#include "app/system/failure.h"
#include "app/system/files.h"

#include <QRegularExpression>

#include <algorithm>

namespace loopscope {

namespace {

QString excerpt(const QString &source, const QString &marker)
{
    const QRegularExpression block(R"(^( *)// \[)" + marker + R"(\]\n(.*?)\n *// \[end\])",
                                   QRegularExpression::MultilineOption |
                                       QRegularExpression::DotMatchesEverythingOption);
    QStringList lines;
    for (const QRegularExpressionMatch &match : block.globalMatch(source)) {
        for (const QString &line : match.captured(2).split(u'\n'))
            lines << line.mid(match.capturedLength(1));
    }
    return lines.join(u'\n');
}

} // namespace

Lesson withCode(Lesson lesson, const QString &sourceFile)
{
    const QString source = QString::fromUtf8(readResource(":/lessons/" + sourceFile));
    lesson.text.code = {excerpt(source, "problem"), excerpt(source, "fix")};
    return lesson;
}

Event task(const QString &name, Mode mode, const QString &target)
{
    return eventFor({name, target, mode});
}

std::string compute(Duration time)
{
    int primes = 0;
    const TimePoint end = Clock::now() + time;
    for (int number = 2; Clock::now() < end; ++number) {
        int divisor = 2;
        while (divisor * divisor <= number && number % divisor != 0)
            ++divisor;
        primes += divisor * divisor > number ? 1 : 0;
    }
    return std::to_string(primes) + " primes";
}

void setTimer(Loop &loop, Duration delay)
{
    loop.on("timer", [](const Event &, Job &) { return "Ring!"; });
    loop.dispatch({.key = "timer", .delay = delay});
}

const JobRecord &jobWithKey(const History &trace, std::string_view key)
{
    const auto found = std::ranges::find(trace.jobs, key, &JobRecord::key);
    if (found == trace.jobs.end())
        throw Failure(Lesson::tr("The lesson ran no job called %1.")
                          .arg(QString::fromStdString(std::string(key))));
    return *found;
}

Duration timerLateness(const History &trace)
{
    const JobRecord &timer = jobWithKey(trace, "timer");
    return timer.started - timer.due;
}

} // namespace loopscope
