#include "queue_scene.h"

#include "loop/vocabulary/wording.h"

namespace loopscope {

namespace {

constexpr qsizetype maxListed = 12;

QueueScene::Place placeOf(const JobRecord &job)
{
    switch (job.stage) {
    case Stage::Delayed:
        return QueueScene::Timers;
    case Stage::Queued:
        return QueueScene::Events;
    case Stage::AwaitingWorker:
        return QueueScene::Workers;
    case Stage::Running:
        if (job.worker > 0)
            return QueueScene::Workers;
        return job.mode == Mode::Sync ? QueueScene::Handler : QueueScene::Sockets;
    default:
        return QueueScene::Completions;
    }
}

QString labelOf(const Trace &trace, const JobRecord &job)
{
    QString name = QString::fromStdString(trace.nameOf(job.id));
    if (job.stage == Stage::AwaitingWorker)
        return QueueScene::tr("%1 · next").arg(name);
    if (job.stage == Stage::Delayed) {
        const Duration left = job.due - trace.end();
        return name + " · " + (left > Duration{} ? Wording::duration(left) : QueueScene::tr("due"));
    }
    if (job.stage == Stage::Running && job.progress.total > 0)
        return name + QueueScene::tr(" · %1 %").arg(job.progress.done * 100 / job.progress.total);
    return name;
}

QString lastRun(const Trace &trace)
{
    for (auto span = trace.spans().rbegin(); span != trace.spans().rend(); ++span) {
        if (span->worker == 0) {
            const QString name = QString::fromStdString(trace.nameOf(span->job));
            return QueueScene::tr("Last ran: %1")
                .arg(name.isEmpty() ? Wording::source(span->source)
                                    : name + ", " + Wording::source(span->source));
        }
    }
    return QueueScene::tr("One callback at a time");
}

void setFill(QueueScene::Box &box, std::size_t used, std::size_t capacity)
{
    box.fill = QueueScene::tr("%1 of %2").arg(used).arg(capacity);
    box.share = capacity > 0 ? static_cast<double>(used) / static_cast<double>(capacity) : 0;
}

} // namespace

QueueScene QueueScene::build(const Trace &trace)
{
    QueueScene scene;
    const auto name = [&](Place place, const QString &title, const QString &whenEmpty) {
        scene.boxes.at(place).title = title;
        scene.boxes.at(place).whenEmpty = whenEmpty;
    };
    name(Timers, tr("Timers"), tr("Delayed jobs wait here"));
    name(Events, tr("Event queue"), tr("New jobs line up here"));
    name(Handler, tr("Running handler"), lastRun(trace));
    name(Sockets, tr("Watched sockets"), tr("Non-blocking jobs wait for data here"));
    name(Workers, tr("Workers"), tr("Worker jobs run here"));
    name(Completions, tr("Completion queue"), tr("Results wait here for the loop"));

    std::size_t busyWorkers = 0;
    for (const auto &[id, job] : trace.activeJobs()) {
        Box &box = scene.boxes.at(placeOf(job));
        if (++box.count <= maxListed)
            box.jobs << labelOf(trace, job);
        busyWorkers += job.stage == Stage::Running && job.worker > 0 ? 1 : 0;
    }

    const Load &load = trace.load();
    setFill(scene.boxes[Timers], load.timers, load.limits.timers);
    setFill(scene.boxes[Events], static_cast<std::size_t>(scene.boxes[Events].count),
            load.limits.jobs);
    setFill(scene.boxes[Handler], static_cast<std::size_t>(scene.boxes[Handler].count), 1);
    setFill(scene.boxes[Workers], busyWorkers, static_cast<std::size_t>(load.workers));
    scene.boxes[Sockets].fill = QString::number(load.watches);
    scene.boxes[Completions].fill = QString::number(scene.boxes[Completions].count);
    scene.caption = tr("The loop holds %1 of at most %2 jobs.")
                        .arg(trace.activeJobs().size())
                        .arg(load.limits.jobs) +
                    u' ' +
                    (trace.isPaused() ? tr("Each Step runs one callback.")
                                      : tr("Pause, submit a task, and Step to follow it."));
    return scene;
}

} // namespace loopscope
