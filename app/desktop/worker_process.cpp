#include "app/desktop/worker_process.h"

#include <sys/resource.h>

#include <csignal>
#include <cstring>

#include "engine/core/error.h"

namespace isobar::app {

WorkerProcess::~WorkerProcess() {
  discard();
  for (QProcess* dying : findChildren<QProcess*>()) dying->waitForFinished(2000);
}

void WorkerProcess::launch(bool hasTheCores) {
  discard();
  decoder_ = {};
  lastComplaint_.clear();
  process_ = new QProcess(this);
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  if (!hasTheCores && !environment.contains("OMP_WAIT_POLICY")) environment.insert("OMP_WAIT_POLICY", "passive");
  // Even then they spin only briefly, which costs little if the cores turn out to be busy.
  if (hasTheCores && !environment.contains("GOMP_SPINCOUNT")) environment.insert("GOMP_SPINCOUNT", "5000");
  process_->setProcessEnvironment(environment);
  process_->setChildProcessModifier([] { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 2); });

  connect(process_, &QProcess::readyReadStandardOutput, this, &WorkerProcess::readRecords);
  connect(process_, &QProcess::readyReadStandardError, this, &WorkerProcess::readLog);
  connect(process_, &QProcess::finished, this, &WorkerProcess::explainExit);
  connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      abandon(tr("The worker %1 could not be started (%2).").arg(program_, process_->errorString()));
  });
  process_->start(program_, {"serve"});
  if (process_) process_->write(QByteArray::fromStdString(profiler::streamHeader()));
}

void WorkerProcess::send(const wire::Command& command) {
  if (process_) process_->write(QByteArray::fromStdString(profiler::encodeFrame(command)));
}

void WorkerProcess::readRecords() {
  const QProcess* source = process_;
  const QByteArray bytes = process_->readAllStandardOutput();
  decoder_.feed({bytes.data(), static_cast<std::size_t>(bytes.size())});
  try {
    for (wire::Record record; process_ == source && decoder_.next(record); record.Clear()) emit received(record);
  } catch (const engine::InputError& predicate) {
    abandon(tr("The worker's stream %1.").arg(predicate.what()));
  }
}

void WorkerProcess::readLog() {
  for (const QString& line : QString::fromUtf8(process_->readAllStandardError()).split('\n', Qt::SkipEmptyParts)) {
    if (const QString prefix = "isobar: "; line.startsWith(prefix)) lastComplaint_ = line.mid(prefix.size());
    emit logged(line);
  }
}

void WorkerProcess::explainExit(int code, QProcess::ExitStatus status) {
  readLog();
  if (status == QProcess::CrashExit) {
    // After a crash, Qt gives the signal's number as the code.
    abandon(code == SIGKILL ? tr("The worker was killed, by a user or by the system for want of memory.")
                            : tr("The worker was ended by a signal (%1).").arg(strsignal(code)));
  } else {
    abandon(lastComplaint_.isEmpty() ? tr("The worker exited with code %1; see the Log.").arg(code)
                                     : tr("The worker stopped: %1").arg(lastComplaint_));
  }
}

void WorkerProcess::abandon(const QString& why) {
  discard();
  emit lost(why);
}

void WorkerProcess::discard() {
  QProcess* old = std::exchange(process_, nullptr);
  if (!old) return;
  old->disconnect(this);
  if (old->state() == QProcess::NotRunning) return old->deleteLater();
  connect(old, &QProcess::finished, old, &QObject::deleteLater);
  old->kill();
}

}  // namespace isobar::app
