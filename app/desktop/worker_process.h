#pragma once

#include <QProcess>

#include "profiler/capture/frame_codec.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::app {

/// `isobar serve` as a child process, and the two streams to it. Nothing here waits for the child.
class WorkerProcess : public QObject {
  Q_OBJECT

 public:
  explicit WorkerProcess(QString program) : program_(std::move(program)) {}
  ~WorkerProcess() override;

  /// Starts a worker, in place of any that is running.
  /// Unless it `hasTheCores`, its threads sleep between kernels and give way to drawing.
  void launch(bool hasTheCores = false);
  /// Ends the worker and reports it as lost.
  void abandon(const QString& why);
  bool isAlive() const { return process_ != nullptr; }
  qint64 processId() const { return process_ ? process_->processId() : 0; }

  void send(const wire::Command& command);

 signals:
  /// The receiver may move from the record.
  void received(isobar::wire::Record& record);
  void logged(const QString& line);
  /// One sentence that says why.
  void lost(const QString& why);

 private:
  void readRecords();
  void readLog();
  void explainExit(int code, QProcess::ExitStatus status);
  void discard();

  QString program_;
  QProcess* process_ = nullptr;
  profiler::FrameDecoder decoder_;
  QString lastComplaint_;
};

}  // namespace isobar::app
