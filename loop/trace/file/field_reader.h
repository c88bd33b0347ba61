#pragma once

#include "trace_fields.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace loopscope::traceformat {

/// Throws `std::runtime_error`, naming the field, unless it is `valid`.
inline void require(bool valid, const char *field)
{
    if (!valid)
        throw std::runtime_error(QCoreApplication::translate(
                                     "TraceReader", "it is damaged: \"%1\" is missing or invalid")
                                     .arg(QLatin1String(field))
                                     .toStdString());
}

/// Fills a record's fields from a JSON object by name, or from a list in order.
class FieldReader {
public:
    FieldReader(const QJsonValue &json, TimePoint origin)
        : m_object(json.toObject()), m_list(json.toArray()), m_origin(origin)
    {
    }

    void operator()(const char *name, auto &target) { require(read(next(name), target), name); }
    void extra(const char *name, auto &target)
    {
        const QJsonValue json = next(name);
        require(json.isUndefined() || read(json, target), name);
    }

private:
    // About a year, so that arithmetic on a damaged file's times cannot overflow.
    static constexpr double maxMicroseconds = 3e13;

    QJsonValue next(const char *name)
    {
        return m_list.isEmpty() ? m_object.value(QLatin1String(name)) : m_list.at(m_index++);
    }

    static bool read(const QJsonValue &json, std::string &text)
    {
        text = json.toString().toStdString();
        return json.isString();
    }

    static bool read(const QJsonValue &json, bool &flag)
    {
        flag = json.toBool();
        return json.isBool();
    }

    template <std::integral Number> static bool read(const QJsonValue &json, Number &number)
    {
        const qint64 value = json.toInteger(-1);
        number = static_cast<Number>(value);
        return value >= 0 && std::in_range<Number>(value);
    }

    static bool read(const QJsonValue &json, JobId &id)
    {
        id = json.isUndefined() ? Span::noJob : static_cast<JobId>(json.toInteger());
        return json.isUndefined() || json.toInteger(-1) >= 0;
    }

    static bool read(const QJsonValue &json, Duration &time)
    {
        if (!json.isDouble() || std::abs(json.toDouble()) > maxMicroseconds)
            return false;
        time = Duration(std::llround(json.toDouble() * 1000));
        return true;
    }

    bool read(const QJsonValue &json, TimePoint &time) const
    {
        Duration offset{};
        if (!read(json, offset))
            return json.isUndefined();
        time = m_origin + offset;
        return true;
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    static bool read(const QJsonValue &json, Enum &value)
    {
        const auto names = namesOf(value);
        const auto found = std::find(names.begin(), names.end(), json.toString().toStdString());
        if (found == names.end())
            return false;
        value = static_cast<Enum>(found - names.begin());
        return true;
    }

    template <class T> bool read(const QJsonValue &json, std::optional<T> &value) const
    {
        return read(json, value.emplace());
    }

    template <class T> bool read(const QJsonValue &json, std::shared_ptr<const T> &value) const
    {
        const auto made = std::make_shared<T>();
        value = made;
        return read(json, *made);
    }

    template <class T> bool read(const QJsonValue &json, std::vector<T> &values) const
    {
        const QJsonArray list = json.toArray();
        values.reserve(static_cast<std::size_t>(list.size()));
        for (const QJsonValue item : list) {
            if (!read(item, values.emplace_back()))
                return false;
        }
        return json.isArray();
    }

    template <class Record>
        requires std::is_aggregate_v<Record>
    bool read(const QJsonValue &json, Record &record) const
    {
        FieldReader fields(json, m_origin);
        visitFields(record, fields);
        return json.isObject() || json.isArray();
    }

    QJsonObject m_object;
    QJsonArray m_list;
    qsizetype m_index = 0;
    TimePoint m_origin;
};

} // namespace loopscope::traceformat
