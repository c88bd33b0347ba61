#include "timeline_scene.h"

#include "loop/vocabulary/wording.h"

#include <algorithm>
#include <array>

namespace loopscope {

namespace {

using Bar = TimelineScene::Bar;
using Kind = TimelineScene::Kind;

constexpr std::size_t maxRows = 4;
constexpr int maxWorkerLanes = 16;
constexpr double narrowest = 2;
constexpr double wideEnoughForALabel = 36;

class Builder {
public:
    Builder(const Trace &trace, TimeRange range, double width, JobId selected)
        : m_trace(trace), m_now(trace.end()), m_width(width), m_selected(selected),
          m_pixelsPerTick(width / static_cast<double>(range.length().count()))
    {
        m_scene.range = range;
        m_scene.origin = trace.totals().start;
        m_scene.lanes.push_back({Wording::thread(0)});
        if (trace.program().empty()) {
            m_scene.lanes.push_back({TimelineScene::tr("waiting")});
            m_workers = std::min(trace.load().workers, maxWorkerLanes);
            for (int worker = 1; worker <= m_workers; ++worker)
                m_scene.lanes.push_back({Wording::thread(worker)});
            m_scene.lanes.push_back({TimelineScene::tr("sockets")});
            m_scene.lanes.push_back({TimelineScene::tr("timers")});
        }
        m_rowEnds.resize(m_scene.lanes.size());
        m_tickEnds.resize(m_scene.lanes.size(), -1);
    }

    TimelineScene build()
    {
        if (m_trace.program().empty())
            addJobs();
        for (const Span &span : m_trace.spans())
            addSpan(span);
        for (const auto &[id, job] : m_trace.activeJobs()) {
            if (job.stage == Stage::Running && job.mode != Mode::NonBlocking)
                addSpan({job.started, m_now, id, job.worker, Source::Event});
        }
        for (const Stall &stall : m_trace.stalls())
            addStall(stall);
        if (const std::optional<Stall> stall = m_trace.stallUnderWay())
            addStall(*stall);
        for (const Pause &pause : m_trace.pauses()) {
            if (Bar bar{Kind::Paused,
                        {pause.start, pause.end == TimePoint{} ? m_scene.range.end : pause.end}};
                place(bar))
                m_scene.bands.push_back(bar);
        }
        return std::move(m_scene);
    }

private:
    static constexpr std::size_t uiLane = 0;
    static constexpr std::size_t waitingLane = 1;
    std::size_t socketLane() const { return m_scene.lanes.size() - 2; }
    std::size_t timerLane() const { return m_scene.lanes.size() - 1; }

    void addJobs()
    {
        const auto &jobs = m_trace.jobs();
        for (const auto &[id, job] : m_trace.activeJobs()) {
            if (jobs.empty() || id < jobs.front().id) // evicted from the list below
                addJob(job);
        }
        for (const JobRecord &job : jobs) {
            if (job.stage == Stage::Done ? mayShow({job.asked, job.delivered})
                                         : job.stage != Stage::Refused)
                addJob(job);
        }
    }

    double pixels(TimeRange time) const
    {
        return static_cast<double>(time.length().count()) * m_pixelsPerTick;
    }

    // Those too short to see are not worth a row.
    bool mayShow(TimeRange time) const
    {
        return time.end >= m_scene.range.start && pixels(time) >= 1;
    }

    void addJob(const JobRecord &job)
    {
        const auto orNow = [this](TimePoint time) { return time == TimePoint{} ? m_now : time; };
        const TimePoint finished = orNow(job.finished);
        const TimePoint started = job.started == TimePoint{} ? finished : job.started;
        if (job.due > job.dispatched) {
            addStacked(waitingLane, {Kind::Waiting, {job.asked, job.dispatched}, job.id});
            addStacked(timerLane(),
                       {Kind::Timer, {job.dispatched, std::min(job.due, started)}, job.id});
        }
        addStacked(
            waitingLane,
            {Kind::Waiting, {job.due > job.dispatched ? job.due : job.asked, started}, job.id});
        addStacked(waitingLane, {Kind::Waiting, {finished, orNow(job.delivered)}, job.id});
        if (job.mode == Mode::NonBlocking)
            addStacked(socketLane(), {Kind::Socket, {started, finished}, job.id});
    }

    void addSpan(const Span &span)
    {
        const TimeRange time{span.start, span.end};
        if (span.worker > 0) {
            if (span.worker <= m_workers)
                addInOrder(waitingLane + static_cast<std::size_t>(span.worker),
                           {Kind::Worker, time, span.job});
            return;
        }
        addInOrder(uiLane,
                   {time.length() >= stallThreshold ? Kind::Frozen : Kind::Brief, time, span.job});
        if (span.source == Source::Timer && m_trace.program().empty() && !isPolling(span.job))
            addInOrder(timerLane(), {Kind::Timer, {span.start, span.start}, span.job});
    }

    // libcurl's own timeouts would only be noise among the user's timers.
    bool isPolling(JobId id) const
    {
        const JobRecord *job = m_trace.find(id);
        return job && job->mode == Mode::NonBlocking;
    }

    void addStall(const Stall &stall)
    {
        Bar bar{Kind::Frozen, {stall.start, stall.end}, stall.job};
        if (!place(bar))
            return;
        m_scene.bands.push_back(bar);
        if (stall.job == Span::noJob || !m_trace.find(stall.job)) { // or its span shows it
            bar.label =
                QString::fromStdString(stall.culprit) + " · " + Wording::duration(stall.duration());
            m_scene.lanes[uiLane].bars.push_back(std::move(bar));
        }
    }

    // For bars that follow one another.
    void addInOrder(std::size_t lane, Bar bar)
    {
        if (!place(bar))
            return;
        const bool standsOut =
            bar.kind == Kind::Frozen || (bar.job == m_selected && m_selected != Span::noJob);
        const double taken = pixels(bar.time);
        if (bar.right < m_tickEnds[lane] + (standsOut ? -narrowest + 0.01 : 1)) {
            m_scene.lanes[lane].bars.back().fill += taken; // it joins the bar that hides it
            return;
        }
        if (!standsOut && bar.kind != Kind::Timer)
            bar.fill = taken / std::max(bar.right - std::max(bar.left, m_tickEnds[lane]), 1.0);
        m_tickEnds[lane] = std::max(m_tickEnds[lane], bar.right);
        add(lane, std::move(bar));
    }

    // For bars that may overlap.
    void addStacked(std::size_t lane, Bar bar)
    {
        if (!mayShow(bar.time) || !place(bar))
            return;
        std::vector<double> &ends = m_rowEnds[lane];
        auto row =
            std::ranges::find_if(ends, [&](double end) { return end <= bar.left + narrowest; });
        if (row == ends.end() && ends.size() < maxRows) {
            row = ends.insert(ends.end(), bar.right);
        } else if (row == ends.end()) {
            row = std::ranges::min_element(ends);
            if (bar.right < *row + 1 && bar.job != m_selected)
                return;
        }
        *row = std::max(*row, bar.right);
        bar.row = static_cast<int>(row - ends.begin());
        m_scene.lanes[lane].rows = static_cast<int>(ends.size());
        add(lane, std::move(bar));
    }

    bool place(Bar &bar) const
    {
        if (bar.time.end < m_scene.range.start || bar.time.start > m_scene.range.end)
            return false;
        const auto x = [this](TimePoint time) {
            return std::clamp(static_cast<double>((time - m_scene.range.start).count()) *
                                  m_pixelsPerTick,
                              0.0, m_width);
        };
        bar.left = x(bar.time.start);
        bar.right = std::max(x(bar.time.end), bar.left + narrowest);
        return true;
    }

    void add(std::size_t lane, Bar &&bar)
    {
        const JobRecord *job =
            bar.right - bar.left >= wideEnoughForALabel ? m_trace.find(bar.job) : nullptr;
        if (job) {
            const bool advancing = job->stage == Stage::Running && job->progress.done > 0 &&
                                   bar.kind != Kind::Waiting && bar.kind != Kind::Timer;
            bar.label = QString::fromStdString(m_trace.nameOf(bar.job)) + " · " +
                        (advancing ? Wording::progress(job->progress, std::nullopt)
                                   : Wording::duration(bar.time.length()));
        }
        m_scene.lanes[lane].bars.push_back(std::move(bar));
    }

    const Trace &m_trace;
    const TimePoint m_now;
    const double m_width;
    const JobId m_selected;
    const double m_pixelsPerTick;
    int m_workers = 0;
    TimelineScene m_scene;
    std::vector<std::vector<double>> m_rowEnds;
    std::vector<double> m_tickEnds;
};

} // namespace

TimelineScene TimelineScene::build(const Trace &trace, TimeRange range, double width,
                                   JobId selected)
{
    return Builder(trace, range, std::max(width, 1.0), selected).build();
}

QString TimelineScene::describe(const Trace &trace, const Bar &bar)
{
    static constexpr std::array sentences{QT_TR_NOOP("held the UI thread for %1"),
                                          QT_TR_NOOP("froze the UI thread for %1"),
                                          QT_TR_NOOP("waited for %1"),
                                          QT_TR_NOOP("ran on a worker for %1"),
                                          QT_TR_NOOP("was under way for %1, holding no thread"),
                                          QT_TR_NOOP("was delayed by %1"),
                                          QT_TR_NOOP("paused for %1")};
    const QString name = QString::fromStdString(trace.nameOf(bar.job));
    if (name.isEmpty() && !bar.label.isEmpty())
        return bar.label;
    const bool instant = bar.kind == Kind::Timer && bar.time.length() == Duration{};
    return (name.isEmpty() ? tr("A callback") : name) + u' ' +
           (instant ? tr("was started by a timer")
                    : tr(sentences.at(static_cast<std::size_t>(bar.kind)))
                          .arg(Wording::duration(bar.time.length())));
}

const Bar *TimelineScene::barAt(std::size_t lane, double x, double depth) const
{
    const Bar *best = nullptr;
    double nearest = 3;
    for (const Bar &bar : lanes.at(lane).bars) {
        const double distance = std::max({bar.left - x, x - bar.right, 0.0});
        if (distance <= nearest && bar.row == static_cast<int>(depth * lanes[lane].rows)) {
            nearest = distance;
            best = &bar;
        }
    }
    return best;
}

} // namespace loopscope
