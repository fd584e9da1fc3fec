#pragma once

#include <QTemporaryDir>

#include "app/desktop/run_controller.h"

namespace isobar::app {

/// The files of the machine that the worker is on.
class HostBrowser final : public QObject {
  Q_OBJECT

 public:
  HostBrowser(QWidget& window, RunController& controller, Banner& banner);

  /// Lets the user choose files or a folder there. `use` gets their paths after kOnHost.
  void choose(std::function<void(const QStringList&)> use);
  /// Copies such a file to this computer, for as long as the window is open.
  void fetch(const QString& path, std::function<void(const QString& copy)> use);

 private:
  void receive(const wire::FilePart& part);
  void askFor(std::uint64_t offset);

  QWidget& window_;
  RunController& controller_;
  Banner& banner_;
  std::string folder_;  // The last that was shown.
  std::optional<QTemporaryDir> copies_;
  std::string wanted_;
  QFile copy_;
  std::function<void(const QString&)> use_;
};

}  // namespace isobar::app
