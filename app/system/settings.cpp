#include "settings.h"

#include "app/net/url.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace loopscope {

namespace {

constexpr int formatVersion = 1;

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
    Preferences preferences{.geometry = settings.value("window/geometry").toByteArray()};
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
    settings.setValue("tasks/mode", modeName(safe.mode));
    visitTexts(safe, [&](const char *key, const QString &text) { settings.setValue(key, text); });
}

} // namespace loopscope
