#pragma once

#include <QProcess>
#include <QTimer>

#include "app/desktop/outbox.h"
#include "app/desktop/placement.h"
#include "profiler/capture/frame_codec.h"

namespace isobar::app {

/// `isobar serve` as a child process, here or behind ssh or a launcher, and the two streams to it. Nothing here waits
/// for the child.
class WorkerProcess : public QObject {
  Q_OBJECT

 public:
  explicit WorkerProcess(QString program);
  ~WorkerProcess() override;

  const Placement& placement() const { return placement_; }
  /// For the next launch.
  void place(Placement placement) { placement_ = std::move(placement); }

  /// Starts a worker, in place of any that is running.
  /// Unless it `hasTheCores`, its threads sleep between kernels and give way to drawing.
  void launch(bool hasTheCores = false);
  /// Ends the worker and reports it as lost.
  void abandon(const QString& why);
  bool isAlive() const { return process_ != nullptr; }
  qint64 processId() const { return process_ ? process_->processId() : 0; }
  /// What holds up a worker that is elsewhere, such as its place in a queue; empty if nothing does.
  QString delay() const;

  void send(const wire::Command& command);

 signals:
  /// The receiver may move from the record.
  void received(isobar::wire::Record& record);
  void logged(const QString& line);
  void delayChanged();
  /// Something is amiss, but the worker runs.
  void remarked(const QString& sentence);
  /// One sentence that says why.
  void lost(const QString& why);

 private:
  void write(const wire::Command& command);
  void sendFromOutbox();
  void sendReceipt();
  /// Returns what is left for the decoder.
  QByteArray skipLoginText(const QByteArray& bytes);
  void readRecords();
  void greet(const wire::Hello& hello);
  void readLog();
  QString explainExit(int code, QProcess::ExitStatus status) const;
  void discard();

  QString program_;
  Placement placement_;
  bool hasLauncher_ = false;  // Of the running process, whatever the placement has become.
  QProcess* process_ = nullptr;
  QTimer receipts_;

  // Of the present process.
  profiler::FrameDecoder decoder_;
  std::unique_ptr<Outbox> outbox_;  // On another machine only.
  std::optional<QByteArray> beforeStream_;
  bool hadLoginText_ = false;
  bool hasAnswered_ = false;
  std::uint64_t acknowledged_ = 0;
  QString lastLine_;
  QString lastComplaint_;
};

}  // namespace isobar::app
