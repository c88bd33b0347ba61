#include "trace_fields.h"
#include "trace_json.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace loopscope {

namespace {

// Bounds that keep a damaged file from overflowing sums or asking for endless lanes.
constexpr double maxMicroseconds = 1e15;
constexpr qint64 maxClockNanoseconds = 4'000'000'000'000'000'000;
constexpr qint64 maxWorkers = 1024;

class Reader {
    Q_DECLARE_TR_FUNCTIONS(TraceReader)

public:
    Records read(const QByteArray &json)
    {
        QJsonParseError error{};
        const QJsonObject root = QJsonDocument::fromJson(json, &error).object();
        if (error.error != QJsonParseError::NoError)
            fail(tr("it is damaged or not JSON (%1 at byte %2)")
                     .arg(error.errorString())
                     .arg(error.offset));
        readHeader(root.value(u"otherData").toObject());

        m_fields = root;
        const QJsonValue events = root.value(u"traceEvents");
        require(events.isArray(), "traceEvents");
        const QJsonArray list = events.toArray();
        for (const QJsonValue event : list)
            readEvent(event.toObject());
        return std::move(m_records);
    }

    /// Called for each field.
    void operator()(const char *name, auto &target) const
    {
        require(fromJson(m_fields.value(QLatin1String(name)), target), name);
    }

private:
    [[noreturn]] static void fail(const QString &reason)
    {
        throw std::runtime_error(reason.toStdString());
    }

    static void require(bool valid, const char *field)
    {
        if (!valid)
            fail(tr("it is damaged: \"%1\" is missing or invalid").arg(QLatin1String(field)));
    }

    void readHeader(const QJsonObject &header)
    {
        if (header.value(u"format").toString() != u"loopscope")
            fail(tr("it was not saved by Loopscope"));
        const int version = header.value(u"version").toInt();
        require(version > 0, "version");
        if (version > traceformat::version)
            fail(tr("a newer Loopscope saved it (format %1; this one reads up to %2)")
                     .arg(version)
                     .arg(traceformat::version));

        const qint64 clock = header.value(u"clock_ns").toString().toLongLong();
        require(clock > 0 && clock < maxClockNanoseconds, "clock_ns");
        m_records.totals.start = TimePoint(Duration(clock));
        m_fields = header;
        traceformat::visitFields(m_records, *this);
        require(m_records.totals.end >= m_records.totals.start, "end");
    }

    void readEvent(const QJsonObject &event)
    {
        const QString category = event.value(u"cat").toString();
        if (category == u"job" && event.value(u"ph").toString() == u"b") {
            m_fields = event.value(u"args").toObject();
            JobRecord &job = m_records.jobs.emplace_back();
            traceformat::visitFields(job, *this);
            require(job.id != Span::noJob, "job");
        } else if (category == u"callback") {
            m_records.spans.push_back(readSlice<Span>(event));
        } else if (category == u"stall") {
            m_records.stalls.push_back(readSlice<Stall>(event));
        } else if (category == u"stall-under-way") {
            m_records.stallUnderWay = readSlice<Stall>(event);
        } else if (category == u"pause") {
            m_records.pauses.push_back(readSlice<Pause>(event));
        } else if (category == u"pause-under-way") {
            m_records.pauses.push_back({.start = readSlice<Pause>(event).start});
        }
    }

    template <class Interval> Interval readSlice(const QJsonObject &event)
    {
        Duration start{};
        Duration length{};
        m_fields = event;
        (*this)("ts", start);
        (*this)("dur", length);
        require(length >= Duration{}, "dur");

        Interval interval{.start = m_records.totals.start + start,
                          .end = m_records.totals.start + start + length};
        m_fields = event.value(u"args").toObject();
        if constexpr (!std::same_as<Interval, Pause>)
            traceformat::visitFields(interval, *this);
        return interval;
    }

    static bool fromJson(const QJsonValue &json, std::string &text)
    {
        text = json.toString().toStdString();
        return json.isString();
    }

    template <std::integral Number> static bool fromJson(const QJsonValue &json, Number &number)
    {
        const qint64 value = json.toInteger(-1);
        number = static_cast<Number>(value);
        return value >= 0 && (!std::same_as<Number, int> || value <= maxWorkers);
    }

    static bool fromJson(const QJsonValue &json, JobId &id)
    {
        id = json.isUndefined() ? Span::noJob : static_cast<JobId>(json.toInteger());
        return json.isUndefined() || json.toInteger(-1) >= 0;
    }

    static bool fromJson(const QJsonValue &json, Duration &time)
    {
        if (!json.isDouble() || std::abs(json.toDouble()) > maxMicroseconds)
            return false;
        time = Duration(std::llround(json.toDouble() * 1000));
        return true;
    }

    bool fromJson(const QJsonValue &json, TimePoint &time) const
    {
        Duration offset{};
        if (!fromJson(json, offset))
            return json.isUndefined();
        time = m_records.totals.start + offset;
        return true;
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    static bool fromJson(const QJsonValue &json, Enum &value)
    {
        const auto names = traceformat::namesOf(value);
        const auto found = std::find(names.begin(), names.end(), json.toString().toStdString());
        if (found == names.end())
            return false;
        value = static_cast<Enum>(found - names.begin());
        return true;
    }

    Records m_records;
    QJsonObject m_fields;
};

} // namespace

Records fromTraceJson(const QByteArray &json)
{
    return Reader().read(json);
}

} // namespace loopscope
