#include "trace.h"

#include <algorithm>

namespace loopscope {

namespace {

template <class T> void append(std::deque<T> &list, T item, std::size_t limit)
{
    if (list.size() == limit)
        list.pop_front();
    list.push_back(std::move(item));
}

auto *findById(auto &jobs, JobId id)
{
    const auto found = std::ranges::lower_bound(jobs, id, {}, &JobRecord::id);
    return found != jobs.end() && found->id == id ? &*found : nullptr;
}

} // namespace

void Trace::add(Records records)
{
    ++m_revision;
    if (!records.program.empty())
        m_program = std::move(records.program);
    for (JobRecord &job : records.jobs)
        addJob(std::move(job));
    for (const Span &span : records.spans)
        append(m_spans, span, maxSpans);
    for (Stall &stall : records.stalls)
        addStall(std::move(stall));
    for (const Pause &pause : records.pauses) {
        if (isPaused())
            m_pauses.pop_back();
        append(m_pauses, pause, maxStalls);
    }
    m_stallUnderWay = std::move(records.stallUnderWay);
    m_totals = records.totals;
    m_load = records.load;
}

void Trace::addJob(JobRecord &&job)
{
    if (job.hasEnded())
        m_active.erase(job.id);
    else
        m_active.insert_or_assign(job.id, job);

    if (m_jobs.empty() || job.id > m_jobs.back().id)
        append(m_jobs, std::move(job), maxJobs);
    else if (JobRecord *known = findById(m_jobs, job.id))
        *known = std::move(job);
}

// The watcher sees only that our loop was running. The spans say for which job.
void Trace::addStall(Stall stall)
{
    for (auto span = m_spans.rbegin(); span != m_spans.rend() && stall.job == Span::noJob; ++span) {
        if (span->worker != 0)
            continue;
        if (span->end <= stall.start)
            break;
        const Duration shared = std::min(span->end, stall.end) - std::max(span->start, stall.start);
        if (2 * shared >= stall.duration() && find(span->job)) {
            stall.job = span->job;
            stall.culprit = nameOf(span->job);
        }
    }
    append(m_stalls, std::move(stall), maxStalls);
}

void Trace::finish(TimePoint time)
{
    if (isMoving())
        m_totals.end = std::max(m_totals.end, time);
    if (std::optional<Stall> stall = stallUnderWay()) {
        stall->end = m_totals.end;
        m_totals.count(*stall);
        append(m_stalls, std::move(*stall), maxStalls);
    }
    m_stallUnderWay.reset();
    m_finished = true;
    ++m_revision;
}

void Trace::clear()
{
    std::erase_if(m_jobs, [](const JobRecord &job) { return job.hasEnded(); });
    std::erase_if(m_pauses, [](const Pause &pause) { return pause.end != TimePoint{}; });
    m_spans.clear();
    m_stalls.clear();
    ++m_revision;
}

Records Trace::records() const
{
    Records all{.spans = {m_spans.begin(), m_spans.end()},
                .stalls = {m_stalls.begin(), m_stalls.end()},
                .pauses = {m_pauses.begin(), m_pauses.end()},
                .stallUnderWay = stallUnderWay(),
                .totals = m_totals,
                .load = m_load,
                .program = m_program};
    all.totals.end = end();
    for (const auto &[id, job] : m_active) {
        if (!findById(m_jobs, id))
            all.jobs.push_back(job);
    }
    all.jobs.insert(all.jobs.end(), m_jobs.begin(), m_jobs.end());
    return all;
}

const JobRecord *Trace::find(JobId id) const
{
    const auto active = m_active.find(id);
    return active != m_active.end() ? &active->second : findById(m_jobs, id);
}

std::string Trace::nameOf(JobId id) const
{
    const JobRecord *job = find(id);
    if (!job)
        return {};
    return m_program.empty() ? jobName(job->key, id) : job->key;
}

std::optional<Stall> Trace::stallUnderWay() const
{
    std::optional<Stall> stall = m_stallUnderWay;
    if (!stall)
        return std::nullopt;
    stall->end = end();
    if (const JobRecord *job = jobOnUiThread()) {
        stall->job = job->id;
        stall->culprit = nameOf(job->id);
    }
    return stall;
}

const JobRecord *Trace::jobOnUiThread() const
{
    for (const auto &[id, job] : m_active) {
        if (job.mode == Mode::Sync && job.stage == Stage::Running)
            return &job;
    }
    return nullptr;
}

bool Trace::isMoving() const
{
    const auto moves = [this](const auto &entry) {
        return !isPaused() || entry.second.stage == Stage::Running;
    };
    return !m_finished && (m_stallUnderWay || std::ranges::any_of(m_active, moves));
}

double Trace::busyShare() const
{
    const TimePoint until = isPaused() ? m_pauses.back().start : end();
    const Duration unpaused = until - m_totals.start - m_totals.paused;
    if (unpaused <= Duration{})
        return 0;
    const JobRecord *running = jobOnUiThread();
    const Duration blocked = m_totals.blocked + (running ? end() - running->started : Duration{});
    return std::min(1.0, std::chrono::duration<double>(blocked) / unpaused);
}

} // namespace loopscope
