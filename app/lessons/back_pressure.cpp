#include "lesson.h"

namespace loopscope::lessons {

namespace {

using namespace std::chrono_literals;

LoopOptions hugeQueue()
{
    LoopOptions options;
    // [problem]
    options.limits.jobs = 1'000'000; // never refuses
    // [end]
    return options;
}

LoopOptions smallQueue()
{
    LoopOptions options;
    // [fix]
    options.limits.jobs = 10;
    // [end]
    return options;
}

// A producer far faster than the loop. Both runs use it; only a small queue ever refuses it.
void produce(Loop &loop, int left)
{
    while (left > 0 && loop.dispatch({"item"}))
        --left;
    const auto goOn = [&loop, left] { produce(loop, left); };
    // [fix]
    if (left > 0) // the producer was refused
        loop.whenRoom(Queue::Jobs, goOn);
    // [end]
}

void script(Loop &loop)
{
    loop.on("item", [](const Event &, Job &) { return compute(2ms); });
    produce(loop, 1000);
}

Duration worstWait(const History &trace)
{
    return std::ranges::max(trace.jobs, {}, &JobRecord::waited).waited;
}

QString verdict(const History &problem, const History &fix)
{
    return Lesson::tr("Both runs did %1 items. In the huge queue one waited %2. The small queue "
                      "refused the producer %3 times, and no item waited over %4.")
        .arg(QString::number(fix.totals.jobs), Wording::duration(worstWait(problem)),
             QString::number(fix.totals.refused), Wording::duration(worstWait(fix)));
}

} // namespace

Lesson backPressure()
{
    return {
        {.name = "back-pressure",
         .title = Lesson::tr("The bottomless queue"),
         .question =
             Lesson::tr("Work arrives faster than the loop can do it. Does a bigger queue help?"),
         .explanation = Lesson::tr(
             "A producer has 1,000 items that take 2 ms each. A huge queue accepts them all, which "
             "gets nothing done sooner: it only makes the line long, for your next click too.\n\n"
             "A small queue says no when it is full, and tells the producer when there is room. "
             "That is back-pressure. The work ends just as soon, and the hatched waits stay "
             "short."),
         .metric = Lesson::tr("worst wait"),
         .captions = {Lesson::tr("a huge queue"), Lesson::tr("a queue of ten")}},
        {script, hugeQueue()},
        {script, smallQueue()},
        worstWait,
        verdict};
}

} // namespace loopscope::lessons
