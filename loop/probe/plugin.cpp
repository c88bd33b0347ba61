#include "probe.h"
#include "protocol.h"

#include <QGenericPlugin>

namespace loopscope::probe {

namespace {

void removeLastEntry(const char *variable, char separator)
{
    const QByteArray value = qgetenv(variable);
    if (const qsizetype cut = value.lastIndexOf(separator); cut >= 0)
        qputenv(variable, value.left(cut));
    else
        qunsetenv(variable);
}

} // namespace

/// Qt loads this into any GUI program whose environment names it.
class Plugin : public QGenericPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "plugin.json")

public:
    QObject *create(const QString & /*key*/, const QString & /*specification*/) override
    {
        const QByteArray socket = qgetenv(socketVariable);
        if (socket.isEmpty())
            return nullptr;
        // Child processes get the environment that the user had.
        qunsetenv(socketVariable);
        removeLastEntry(pluginsVariable, pluginsSeparator);
        removeLastEntry(pathVariable, pathSeparator);
        return Probe::connectTo(socket);
    }
};

} // namespace loopscope::probe

#include "plugin.moc"
