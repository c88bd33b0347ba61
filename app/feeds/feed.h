#pragma once

#include "loop/vocabulary/task_values.h"

#include <QByteArray>
#include <QCoreApplication>

namespace loopscope {

/// The stories in a reply, whichever of the three formats it has.
struct Feed {
    Q_DECLARE_TR_FUNCTIONS(Feed)

public:
    /// Reads Top Stories JSON, RSS 2.0 or Atom. Junk items are skipped, and relative Atom links are
    /// resolved against `base`. Throws `Failure` for anything else.
    static Feed parse(const QByteArray &body, const QUrl &base);

    QList<Story> stories;
    QString copyright;

private:
    void readJson(const QString &text);
    void readXml(const QByteArray &body, const QUrl &base);
    void add(Story story);
};

} // namespace loopscope
