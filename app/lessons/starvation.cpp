#include "lesson.h"

namespace loopscope::lessons {

namespace {

using namespace std::chrono_literals;

// Each event brings the next, so the queue is never empty until the stream ends.
void steadyStream(Loop &loop)
{
    loop.on("event", [&loop, events = 0](const Event &, Job &) mutable {
        std::string result = compute(2ms);
        if (++events < 750)
            loop.dispatch({"event"});
        return result;
    });
    setTimer(loop, 100ms);
    loop.dispatch({"event"});
}

LoopOptions strict()
{
    LoopOptions options;
    // [problem]
    // Timers run only if no event is queued.
    options.policy = Policy::Strict;
    // [end]
    return options;
}

LoopOptions fair()
{
    LoopOptions options;
    // [fix]
    // Due timers run at the end of each round.
    options.policy = Policy::Fair;
    // [end]
    return options;
}

QString eventsAhead(const History &trace)
{
    const JobRecord &timer = jobWithKey(trace, "timer");
    return QString::number(std::ranges::count_if(trace.jobs, [&](const JobRecord &job) {
        return job.started >= timer.due && job.started < timer.started;
    }));
}

QString verdict(const History &problem, const History &fix)
{
    return Lesson::tr("Under strict priority the due timer was overtaken by %1 events and rang %2 "
                      "late. With fair rounds it was overtaken by %3 and rang %4 late.")
        .arg(eventsAhead(problem), Wording::duration(timerLateness(problem)), eventsAhead(fix),
             Wording::duration(timerLateness(fix)));
}

} // namespace

Lesson starvation()
{
    return {
        {.name = "starvation",
         .title = Lesson::tr("The starved timer"),
         .question = Lesson::tr(
             "No job is slow, and the window never freezes. Can a 100 ms timer still be late?"),
         .explanation = Lesson::tr(
             "Here a stream of 2 ms events keeps the loop busy. \"Events first, then timers\" "
             "sounds sensible, but if another event is always queued, the timer's turn never "
             "comes. That is starvation.\n\n"
             "A fair loop works in rounds. It notes what is ready now, runs just that, and then "
             "runs the timers that are due. Whatever arrives meanwhile waits for the next round."),
         .metric = Lesson::tr("timer lateness"),
         .captions = {Lesson::tr("strict priority"), Lesson::tr("fair rounds")}},
        {steadyStream, strict()},
        {steadyStream, fair()},
        timerLateness,
        verdict};
}

} // namespace loopscope::lessons
