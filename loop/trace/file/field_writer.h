#pragma once

#include "trace_fields.h"

#include <QJsonArray>
#include <QJsonObject>

namespace loopscope::traceformat {

/// Turns a record, or any of its fields, into JSON. Null stands for a field that is left out.
class FieldWriter {
public:
    explicit FieldWriter(TimePoint origin) : m_origin(origin) {}

    void operator()(const char *name, const auto &value)
    {
        if (const QJsonValue json = toJson(value); m_inOrder)
            m_list.append(json);
        else if (!json.isNull())
            m_object.insert(QLatin1String(name), json);
        m_needed = m_list.size();
    }

    template <class T> void extra(const char *name, const T &value)
    {
        if (value != T{})
            (*this)(name, value);
        else if (m_inOrder)
            m_list.append(toJson(value)); // to hold its place, in case a later one is needed
    }

    static QJsonValue toJson(const std::string &text) { return QString::fromStdString(text); }
    static QJsonValue toJson(bool flag) { return flag; }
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
        return time == TimePoint{} ? QJsonValue() : toJson(time - m_origin);
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    static QJsonValue toJson(Enum value)
    {
        return namesOf(value).at(static_cast<std::size_t>(value));
    }

    template <class T> QJsonValue toJson(const std::optional<T> &value) const
    {
        return value ? toJson(*value) : QJsonValue();
    }
    template <class T> QJsonValue toJson(const std::shared_ptr<T> &value) const
    {
        return toJson(*value);
    }
    template <class T> QJsonValue toJson(const std::vector<T> &values) const
    {
        QJsonArray list;
        for (const T &value : values)
            list.append(toJson(value));
        return list;
    }

    template <class Record>
        requires std::is_aggregate_v<Record>
    QJsonValue toJson(const Record &record) const
    {
        FieldWriter fields(m_origin);
        fields.m_inOrder = Compact<Record>;
        visitFields(record, fields);
        while (fields.m_list.size() > fields.m_needed)
            fields.m_list.removeLast();
        return Compact<Record> ? QJsonValue(fields.m_list) : QJsonValue(fields.m_object);
    }

private:
    TimePoint m_origin;
    bool m_inOrder = false;
    QJsonObject m_object;
    QJsonArray m_list;
    qsizetype m_needed = 0;
};

} // namespace loopscope::traceformat
