#include "app/desktop/library.h"

#include <QDir>
#include <QSettings>
#include <QTextStream>

#include "engine/core/error.h"
#include "views/lesson/lesson.h"
#include "views/model/labels.h"
#include "views/style/shared_files.h"

namespace isobar::app {
namespace {

constexpr const char* kRecentKey = "recent";
constexpr int kMostRecent = 12;

QFileInfoList sharedFiles(const char* folder, const QString& pattern) {
  return QDir(views::sharedFolder(folder)).entryInfoList({pattern}, QDir::Files, QDir::Name);
}

}  // namespace

QList<Offer> shippedLessons() {
  QList<Offer> offers;
  for (const QFileInfo& file : sharedFiles("lessons", "*.md")) {
    try {
      const views::Lesson lesson = views::readLesson(file.filePath().toStdString());
      offers << Offer{lesson.title, lesson.summary, file.filePath()};
    } catch (const engine::InputError& error) {
      offers << Offer{file.fileName(), error.what(), file.filePath()};
    }
  }
  return offers;
}

QList<Offer> shippedCases() {
  QList<Offer> offers;
  for (const QFileInfo& file : sharedFiles("cases", "*.toml")) {
    QFile text(file.filePath());
    const QString comment =
        text.open(QIODevice::ReadOnly) ? QTextStream(&text).readLine(500).mid(1) : text.errorString();
    offers << Offer{file.baseName(), comment.trimmed(), file.filePath()};
  }
  return offers;
}

QList<Offer> recentFiles() {
  QList<Offer> offers;
  for (const QString& path : QSettings().value(kRecentKey).toStringList()) {
    if (const QFileInfo file(path); file.exists()) offers << Offer{file.fileName(), file.path(), path};
  }
  return offers;
}

void noteRecent(const QString& path) {
  QStringList paths = QStringList{QFileInfo(path).absoluteFilePath()} + QSettings().value(kRecentKey).toStringList();
  paths.removeDuplicates();
  QSettings().setValue(kRecentKey, paths.mid(0, kMostRecent));
}

QString lessonPath(const QString& name) {
  QStringList names;
  for (const QFileInfo& file : sharedFiles("lessons", "*.md")) {
    names << file.baseName().section('-', 1);  // After its number.
    if (names.back() == name) return file.filePath();
  }
  if (QFileInfo(name).isFile() || name.endsWith(".md")) return name;
  throw engine::InputError(
      ("There is no lesson '" + name + "'; give a Markdown file, or one of " + names.join(", ") + ".").toStdString());
}

QString recordedStorm() { return views::sharedFolder("demos") + "/storm.isobar"; }

}  // namespace isobar::app
