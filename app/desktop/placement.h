#pragma once

#include <QStringList>

namespace isobar::app {

/// Where a worker runs. It comes only from what the user has typed, and never from a file that is opened.
struct Placement {
  QString host;      ///< For ssh; empty for this computer.
  QString launcher;  ///< A command that starts another, such as "srun -p gpu".
  QString program;   ///< `isobar` on the host, if it is not on the PATH there.
  int ranks = 1;

  bool isRemote() const { return !host.isEmpty(); }
  bool isHere() const { return host.isEmpty() && launcher.isEmpty(); }
  /// "cluster", "srun -p gpu", or both.
  QString name() const;
  /// The program and arguments that start a worker.
  QStringList command(const QString& localProgram) const;

  /// The latest first. Ranks are not kept.
  static QList<Placement> remembered();
  void remember() const;
  static void forgetAll();
};

/// A file on the host is written as this and its path there, which no file of this computer's is.
inline constexpr const char* kOnHost = "/on-host:";

}  // namespace isobar::app
