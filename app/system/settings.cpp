#include "settings.h"

#include "app/net/url.h"
#include "run_info.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace loopscope {

namespace {

constexpr int formatVersion = 1;
constexpr int maxRecentWatches = 10;
constexpr int maxEnlargement = 20;

QSettings openSettings()
{
    return {QSettings::IniFormat, QSettings::UserScope, "loopscope", "loopscope"};
}

void visitTexts(auto &preferences, const auto &visit)
{
    visit("window/theme", preferences.theme);
    visit("tasks/file", preferences.file);
    visit("news/source", preferences.newsSource);
    visit("news/section", preferences.newsSection);
    visit("news/url", preferences.newsUrl);
    visit("downloads/folder", preferences.downloadFolder);
}

} // namespace

Preferences loadPreferences()
{
    const QSettings settings = openSettings();
    Preferences preferences{.geometry = settings.value("window/geometry").toByteArray(),
                            .enlargement = std::clamp(settings.value("window/enlargement").toInt(),
                                                      -2, maxEnlargement)};
    visitTexts(preferences, [&](const char *key, QString &text) {
        text = settings.value(key, text).toString();
    });
    for (const Mode mode : {Mode::Sync, Mode::NonBlocking}) {
        if (settings.value("tasks/mode").toString() == modeName(mode))
            preferences.mode = mode;
    }
    if (preferences.downloadFolder.isEmpty()) {
        const QString usual = QStandardPaths::writableLocation(QStandardPaths::DownloadLocation);
        preferences.downloadFolder = QFileInfo(usual).isDir() ? usual : QDir::homePath();
    }
    return preferences;
}

void savePreferences(const Preferences &preferences)
{
    Preferences safe = preferences;
    safe.newsUrl = withoutSecrets(preferences.newsUrl);

    QSettings settings = openSettings();
    settings.setValue("version", formatVersion);
    settings.setValue("window/geometry", safe.geometry);
    settings.setValue("window/enlargement", safe.enlargement);
    settings.setValue("tasks/mode", modeName(safe.mode));
    visitTexts(safe, [&](const char *key, const QString &text) { settings.setValue(key, text); });
}

QList<WatchRequest> loadRecentWatches()
{
    QSettings settings = openSettings();
    QList<WatchRequest> recent;
    const int count = std::min(settings.beginReadArray("watches"), maxRecentWatches);
    for (int index = 0; index < count; ++index) {
        settings.setArrayIndex(index);
        if (const QStringList command = settings.value("command").toStringList();
            !command.isEmpty())
            recent.append({command, settings.value("folder").toString(),
                           settings.value("lacksSecrets").toBool()});
    }
    return recent;
}

void rememberWatch(const WatchRequest &request)
{
    const QStringList command = withoutSecrets(request.command);
    QList<WatchRequest> recent = loadRecentWatches();
    recent.removeIf([&](const WatchRequest &earlier) { return earlier.command == command; });
    recent.prepend({command, request.folder, command.join(u' ').contains(u'…')});

    QSettings settings = openSettings();
    settings.beginWriteArray("watches");
    for (int index = 0; index < std::min<qsizetype>(recent.size(), maxRecentWatches); ++index) {
        settings.setArrayIndex(index);
        settings.setValue("command", recent[index].command);
        settings.setValue("folder", recent[index].folder);
        settings.setValue("lacksSecrets", recent[index].lacksSecrets);
    }
    settings.endArray();
}

} // namespace loopscope
