#include "lesson.h"

namespace loopscope::lessons {

namespace {

// The demo server answers each after 200 ms.
Event request(Mode mode)
{
    return task("news", mode, "demo:200ms");
}

void aThreadEach(Loop &loop)
{
    // [problem]
    for (int count = 0; count < 100; ++count)
        loop.dispatch(request(Mode::Worker));
    // [end]
}

void pollingForReadiness(Loop &loop)
{
    // [fix]
    for (int count = 0; count < 100; ++count)
        loop.dispatch(request(Mode::NonBlocking));
    // [end]
}

Duration totalTime(const History &trace)
{
    return std::ranges::max(trace.jobs, {}, &JobRecord::delivered).delivered -
           trace.jobs.front().dispatched;
}

QString mostAtOnce(const History &trace)
{
    std::ptrdiff_t most = 0;
    for (const JobRecord &job : trace.jobs) {
        const auto overlaps = [&](const JobRecord &other) {
            return other.started <= job.started && job.started < other.finished;
        };
        most = std::max(most, std::ranges::count_if(trace.jobs, overlaps));
    }
    return QString::number(most);
}

QString verdict(const History &problem, const History &fix)
{
    return Lesson::tr("With a thread for each, %1 requests were under way at once and all took %2. "
                      "Polling from one thread had %3 under way and took %4.")
        .arg(mostAtOnce(problem), Wording::duration(totalTime(problem)), mostAtOnce(fix),
             Wording::duration(totalTime(fix)));
}

} // namespace

Lesson manyRequests()
{
    return {
        {.name = "many-requests",
         .title = Lesson::tr("A hundred slow requests"),
         .question = Lesson::tr(
             "A server takes 200 ms to answer. How long do four workers need for 100 requests?"),
         .explanation = Lesson::tr(
             "A worker that waits for a server does nothing, yet nobody else can use it. With four "
             "workers, the other requests stand in line.\n\n"
             "Waiting needs no thread. In non-blocking mode the loop opens every connection (a "
             "socket), and asks the system to wake it when any of them has data. That is called "
             "polling for readiness. A worker only parses each reply."),
         .metric = Lesson::tr("total time"),
         .captions = {Lesson::tr("each request holds a worker"),
                      Lesson::tr("one thread watches every socket")}},
        {aThreadEach},
        {pollingForReadiness},
        totalTime,
        verdict};
}

} // namespace loopscope::lessons
