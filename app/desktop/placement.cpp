#include "app/desktop/placement.h"

#include <QProcess>
#include <QSettings>

#include "engine/core/text.h"

namespace isobar::app {
namespace {

constexpr const char* kPlacesKey = "places";
constexpr int kMostPlaces = 8;

/// For the host's shell, which is left to expand a leading ~/.
QString quotedForShell(const QString& path) {
  const QString home = path.startsWith("~/") ? "~/" : "";
  return home + QString::fromStdString(engine::shellQuoted(path.mid(home.size()).toStdString()));
}

}  // namespace

QString Placement::name() const {
  return host.isEmpty() || launcher.isEmpty() ? host + launcher : host + ", " + launcher;
}

QStringList Placement::command(const QString& localProgram) const {
  QStringList serve{"serve"};
  if (ranks > 1) serve << "--ranks" << QString::number(ranks);
  if (!isRemote()) return QProcess::splitCommand(launcher) << (program.isEmpty() ? localProgram : program) << serve;
  const QString there =
      (QStringList{launcher, quotedForShell(program.isEmpty() ? "isobar" : program)} + serve).join(' ');
  return {"ssh", "-T", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=4", "--", host, there};
}

QList<Placement> Placement::remembered() {
  QList<Placement> places;
  for (const QVariant& entry : QSettings().value(kPlacesKey).toList()) {
    const QStringList words = entry.toStringList();
    places << Placement{words.value(0), words.value(1), words.value(2)};
  }
  return places;
}

void Placement::remember() const {
  QVariantList entries{QStringList{host, launcher, program}};
  for (const Placement& other : remembered()) {
    if (other.name() != name() && entries.size() < kMostPlaces)
      entries << QVariant(QStringList{other.host, other.launcher, other.program});
  }
  QSettings().setValue(kPlacesKey, entries);
}

void Placement::forgetAll() { QSettings().remove(kPlacesKey); }

}  // namespace isobar::app
