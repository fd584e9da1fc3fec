#pragma once

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

#include "app/desktop/banner.h"
#include "profiler/capture/frame_codec.h"
#include "views/model/run_model.h"

namespace isobar::app {

/// Runs a program under `isobar trace`, and shows its capture as it grows.
class ProgramProfiler final : public QObject {
  Q_OBJECT

 public:
  struct Request {
    QStringList command;
    QString folder;
    double start = 0;
    double duration = 0;  ///< 0 for all of it.
  };

  ProgramProfiler(views::RunModel& model, Banner& banner);
  /// The program is asked to end, and is killed if it does not.
  ~ProgramProfiler() override;

  /// Asks what to run. Returns at once.
  void ask(QWidget& window);
  void start(const Request& request);
  bool isRunning() const { return process_.state() != QProcess::NotRunning; }

 signals:
  /// Whatever is on show is about to give way.
  void starting();
  void logged(const QString& lines);
  /// The capture is whole, and lasts until another program is profiled.
  void recorded(const QString& path);
  void failed(const QString& sentence);

 private:
  void follow();
  void stop(int signal);
  void takeOutput();
  void finish();

  views::RunModel& model_;
  Banner& banner_;
  QProcess process_;
  std::optional<QTemporaryDir> folder_;
  QFile capture_;
  profiler::FrameDecoder decoder_;
  QTimer timer_;
  QString name_;
  QString lastLine_;
  bool isOnShow_ = false;
};

}  // namespace isobar::app
