#include "trace_fields.h"
#include "trace_json.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace loopscope {

namespace {

// Each has a track of its own, where slices never overlap. Workers follow the UI thread's.
enum Track : std::uint8_t { Stalls = 1, Pauses, UiThread };

class Writer {
public:
    explicit Writer(const Records &records) : m_records(records) {}

    QByteArray write()
    {
        QJsonObject header = fieldsOf(m_records);
        header.insert(u"format", "loopscope");
        header.insert(u"version", traceformat::version);
        header.insert(u"clock_ns",
                      QString::number(m_records.totals.start.time_since_epoch().count()));
        m_text =
            R"({"displayTimeUnit":"ms","otherData":)" + compact(header) + R"(,"traceEvents":[)";

        writeTrackNames();
        for (const JobRecord &job : m_records.jobs)
            writeJob(job);
        for (const Span &span : m_records.spans)
            writeSlice("callback", nameOf(span), UiThread + span.worker, span, fieldsOf(span));
        for (const Stall &stall : m_records.stalls)
            writeSlice("stall", toJson(stall.culprit), Stalls, stall, fieldsOf(stall));
        if (const std::optional<Stall> &stall = m_records.stallUnderWay)
            writeSlice("stall-under-way", toJson(stall->culprit), Stalls, *stall, fieldsOf(*stall));
        for (const Pause &pause : m_records.pauses) {
            const bool lasts = pause.end == TimePoint{};
            writeSlice(lasts ? "pause-under-way" : "pause", "paused", Pauses,
                       lasts ? Pause{pause.start, m_records.totals.end} : pause, {});
        }
        m_text.chop(1); // the last comma
        return m_text + "\n]}\n";
    }

    /// Called for each field.
    void operator()(const char *name, const auto &value)
    {
        if (const QJsonValue json = toJson(value); !json.isNull())
            m_fields.insert(QLatin1String(name), json);
    }

private:
    static QByteArray compact(const QJsonObject &object)
    {
        return QJsonDocument(object).toJson(QJsonDocument::Compact);
    }

    static QJsonValue toJson(const std::string &text) { return QString::fromStdString(text); }
    static QJsonValue toJson(std::integral auto number) { return static_cast<qint64>(number); }
    static QJsonValue toJson(JobId id)
    {
        return id == Span::noJob ? QJsonValue() : static_cast<qint64>(id);
    }
    static QJsonValue toJson(Duration time)
    {
        return std::chrono::duration<double, std::micro>(time).count();
    }
    QJsonValue toJson(TimePoint time) const
    {
        return time == TimePoint{} ? QJsonValue() : toJson(time - m_records.totals.start);
    }
    template <class Enum>
        requires std::is_enum_v<Enum>
    static QJsonValue toJson(Enum value)
    {
        return traceformat::namesOf(value).at(static_cast<std::size_t>(value));
    }

    QJsonObject fieldsOf(const auto &record)
    {
        traceformat::visitFields(record, *this);
        return std::exchange(m_fields, {});
    }

    QJsonValue nameOf(const JobRecord &job) const
    {
        return toJson(m_records.program.empty() ? jobName(job.key, job.id) : job.key);
    }

    QJsonValue nameOf(const Span &span) const
    {
        const auto job = std::ranges::lower_bound(m_records.jobs, span.job, {}, &JobRecord::id);
        return job != m_records.jobs.end() && job->id == span.job ? nameOf(*job)
                                                                  : toJson(span.source);
    }

    void writeEvent(QJsonObject event, const char *phase, const QJsonValue &name, int track)
    {
        event.insert(u"ph", phase);
        event.insert(u"name", name);
        event.insert(u"pid", 1);
        event.insert(u"tid", track);
        m_text += '\n' + compact(event) + ',';
    }

    void writeTrackNames()
    {
        const auto name = [this](int track, const QString &text) {
            writeEvent({{"args", QJsonObject{{"name", text}}}}, "M", "thread_name", track);
        };
        name(Stalls, "stalls");
        name(Pauses, "pauses");
        name(UiThread, "UI thread");
        for (int worker = 1; worker <= m_records.load.workers; ++worker)
            name(UiThread + worker, QStringLiteral("worker %1").arg(worker));
    }

    // Jobs overlap freely, so they are asynchronous events, which get a row each.
    void writeJob(const JobRecord &job)
    {
        const TimePoint end =
            job.hasEnded() ? std::max(job.asked, job.delivered) : m_records.totals.end;
        const QJsonValue id = QString::number(static_cast<quint64>(job.id));
        writeEvent({{"cat", "job"}, {"id", id}, {"ts", toJson(job.asked)}, {"args", fieldsOf(job)}},
                   "b", nameOf(job), UiThread);
        writeEvent({{"cat", "job"}, {"id", id}, {"ts", toJson(end)}}, "e", nameOf(job), UiThread);
    }

    void writeSlice(const char *category, const QJsonValue &name, int track, const auto &interval,
                    const QJsonObject &fields)
    {
        writeEvent({{"cat", category},
                    {"ts", toJson(interval.start)},
                    {"dur", toJson(interval.end - interval.start)},
                    {"args", fields}},
                   "X", name, track);
    }

    const Records &m_records;
    QJsonObject m_fields;
    QByteArray m_text;
};

} // namespace

QByteArray toTraceJson(const Records &records)
{
    return Writer(records).write();
}

} // namespace loopscope
