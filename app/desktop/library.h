#pragma once

// What the start page and the menus offer to open.

#include <QStringList>

namespace isobar::app {

struct Offer {
  QString title;
  QString summary;
  QString path;
};

QList<Offer> shippedLessons();
/// Their titles are what `--case` takes.
QList<Offer> shippedCases();
/// Those that still exist, the latest first.
QList<Offer> recentFiles();
void noteRecent(const QString& path);

/// A shipped lesson's name, such as "storm", or a file. Throws InputError, listing the names.
QString lessonPath(const QString& name);
QString recordedStorm();

}  // namespace isobar::app
