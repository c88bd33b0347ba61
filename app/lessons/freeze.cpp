#include "lesson.h"

namespace loopscope::lessons {

namespace {

void onTheUiThread(Loop &loop)
{
    // [problem]
    for (const char *name : {"hello", "file", "news"})
        loop.dispatch(task(name, Mode::Sync));
    // [end]
}

void onWorkers(Loop &loop)
{
    // [fix]
    for (const char *name : {"hello", "file", "news"})
        loop.dispatch(task(name, Mode::Worker));
    // [end]
}

Duration worstStall(const History &trace)
{
    return trace.totals.worstStall;
}

QString verdict(const History &problem, const History &fix)
{
    const JobRecord &news = jobWithKey(fix, "fetch-latest-news");
    return Lesson::tr("On the UI thread the window froze for %1. On a worker the news took %2 all "
                      "the same, but held the UI thread for %3.")
        .arg(Wording::duration(worstStall(problem)),
             Wording::duration(news.finished - news.started), Wording::duration(news.blocked));
}

} // namespace

Lesson freeze()
{
    return {
        {.name = "freeze",
         .title = Lesson::tr("The freeze"),
         .question = Lesson::tr(
             "Three tasks run on the thread that draws this window. Which one will you feel?"),
         .explanation = Lesson::tr(
             "One thread, the UI thread, draws this window and takes your input. It runs an event "
             "loop: take a job from a queue, run it to its end, repeat. While a job runs, nothing "
             "else can; 50 ms or more of that is a stall.\n\n"
             "A worker is another thread. The job takes just as long there, but the loop only "
             "hands it over and collects the result. In the code, Sync means on the UI thread."),
         .metric = Lesson::tr("worst stall"),
         .captions = {Lesson::tr("all on the UI thread"), Lesson::tr("the same tasks on workers")},
         .showsTable = true},
        {onTheUiThread},
        {onWorkers},
        worstStall,
        verdict};
}

} // namespace loopscope::lessons
