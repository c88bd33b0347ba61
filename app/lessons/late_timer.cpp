#include "lesson.h"

namespace loopscope::lessons {

namespace {

using namespace std::chrono_literals;

void inOneGo(Loop &loop)
{
    loop.on("compute", [](const Event &, Job &) {
        // [problem]
        return compute(1500ms);
        // [end]
    });
    setTimer(loop, 100ms);
    loop.dispatch({"compute"});
}

void inShortSteps(Loop &loop)
{
    loop.on("compute", [&loop, steps = 0](const Event &, Job &) mutable {
        // [fix]
        auto result = compute(5ms);
        if (++steps < 300) // the rest, later
            loop.dispatch({"compute"});
        return result;
        // [end]
    });
    setTimer(loop, 100ms);
    loop.dispatch({"compute"});
}

QString verdict(const History &problem, const History &fix)
{
    return Lesson::tr("Behind one long computation the timer rang %1 late. With the work cut into "
                      "%2 steps it rang %3 late.")
        .arg(Wording::duration(timerLateness(problem)),
             QString::number(std::ranges::count(fix.jobs, "compute", &JobRecord::key)),
             Wording::duration(timerLateness(fix)));
}

} // namespace

Lesson lateTimer()
{
    return {
        {.name = "late-timer",
         .title = Lesson::tr("The late timer"),
         .question = Lesson::tr(
             "A timer is set for 100 ms, and then a long computation begins. When does it ring?"),
         .explanation = Lesson::tr(
             "A timer cannot interrupt anything. When its time is up it only joins the things that "
             "are waiting for the loop, so it promises \"not before\" and never \"exactly at\". "
             "The hatched bar is the timer, due and waiting.\n\n"
             "The fix needs no second thread. Do a little of the work, put the rest at the back of "
             "the queue, and return. Between steps the loop sees to timers, input and painting."),
         .metric = Lesson::tr("timer lateness"),
         .captions = {Lesson::tr("1.5 s of work in one go"), Lesson::tr("the same in 5 ms steps")}},
        {inOneGo},
        {inShortSteps},
        timerLateness,
        verdict};
}

} // namespace loopscope::lessons
