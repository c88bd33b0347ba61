#include "lesson.h"

#include <QTemporaryDir>

namespace loopscope::lessons {

namespace {

using namespace std::chrono_literals;

// The file is thrown away with its folder, which lives as long as the job's callback.
JobId download(Loop &loop, Mode mode)
{
    const auto folder = std::make_shared<QTemporaryDir>();
    const TaskRequest request{
        .task = "download", .target = "demo:3000ms", .mode = mode, .output = folder->path() + u'/'};
    return loop.dispatch(
                   eventFor(request), [folder](const Result &) {}, [](JobId, Progress) {})
        .id();
}

// Like a real click, this has to wait until the UI thread is free.
void clickCancelAfter(Loop &loop, Duration delay, JobId job)
{
    loop.on("cancel-click", [&loop, job](const Event &, Job &) {
        return loop.cancel(job) ? "Cancelled" : "Too late";
    });
    loop.dispatch({.key = "cancel-click", .delay = delay});
}

void onTheUiThread(Loop &loop)
{
    // [problem]
    const JobId job = download(loop, Mode::Sync);
    clickCancelAfter(loop, 1s, job);
    // [end]
}

void onAWorker(Loop &loop)
{
    // [fix]
    const JobId job = download(loop, Mode::Worker);
    clickCancelAfter(loop, 1s, job);
    // [end]
}

Duration timeToStop(const History &trace)
{
    const JobRecord &click = jobWithKey(trace, "cancel-click");
    return std::max(jobWithKey(trace, "download").delivered, click.started) - click.due;
}

QString verdict(const History &problem, const History &fix)
{
    const JobRecord &job = jobWithKey(fix, "download");
    return Lesson::tr("On the UI thread the click was heard %1 late, and the download had %2. On a "
                      "worker it was %3 at %4, %5 after the click.")
        .arg(Wording::duration(timeToStop(problem)),
             Wording::state(jobWithKey(problem, "download")), Wording::state(job),
             Wording::bytes(job.progress.done), Wording::duration(timeToStop(fix)));
}

} // namespace

Lesson cancel()
{
    return {{.name = "cancel",
             .title = Lesson::tr("The Cancel that nobody hears"),
             .question = Lesson::tr(
                 "One second into a three-second download, you click Cancel. When does it stop?"),
             .explanation = Lesson::tr(
                 "A click is just another event in the queue, and so is each update of a progress "
                 "bar. While the download holds the UI thread, neither gets a turn. The script "
                 "clicks for you; the hatched bar is that click, waiting.\n\n"
                 "With the download on a worker the loop stays free. Each green tick is a progress "
                 "update that gets through, and the click is heard at once."),
             .metric = Lesson::tr("time from asking to cancelled"),
             .captions = {Lesson::tr("on the UI thread"), Lesson::tr("on a worker")}},
            {onTheUiThread},
            {onAWorker},
            timeToStop,
            verdict};
}

} // namespace loopscope::lessons
