#pragma once

// ssh's questions, asked in the window. ssh runs isobar-ui as its SSH_ASKPASS, and that copy passes the question on
// through a socket that only this user can open.

#include <QLocalServer>
#include <QProcessEnvironment>

namespace isobar::app {

class Prompter final : public QObject {
  Q_OBJECT

 public:
  explicit Prompter(QObject* parent);

  /// For an ssh that is to ask here. `helper` is the path of isobar-ui.
  void prepare(QProcessEnvironment& environment, const QString& helper) const;

  /// True of the copy that ssh runs, whose whole work is `relay`. That returns its exit code.
  static bool isRelay();
  static int relay(const QString& question);

 signals:
  void declined();

 private:
  void ask(QLocalSocket* asker, const QString& question);

  QLocalServer server_;
};

}  // namespace isobar::app
