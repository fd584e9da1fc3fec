#include "app/desktop/worker_process.h"

#include <sys/resource.h>

#include <QFileInfo>
#include <csignal>
#include <cstring>

#include "app/desktop/prompter.h"
#include "engine/core/error.h"
#include "views/model/labels.h"

namespace isobar::app {
namespace {

constexpr int kShellFoundNoProgram = 127;
constexpr int kSshFailed = 255;

}  // namespace

WorkerProcess::WorkerProcess(QString program) : program_(std::move(program)) {
  receipts_.setInterval(2000);
  connect(&receipts_, &QTimer::timeout, this, &WorkerProcess::sendReceipt);
}

WorkerProcess::~WorkerProcess() {
  discard();
  for (QProcess* dying : findChildren<QProcess*>()) dying->waitForFinished(2000);
}

void WorkerProcess::launch(bool hasTheCores) {
  discard();
  decoder_ = {};
  beforeStream_.emplace();
  hadLoginText_ = hasAnswered_ = false;
  acknowledged_ = 0;
  lastLine_.clear();
  lastComplaint_.clear();
  process_ = new QProcess(this);
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  if (placement_.isRemote()) {
    outbox_ = std::make_unique<Outbox>();
    auto* prompter = new Prompter(process_);
    prompter->prepare(environment, QFileInfo(program_).path() + "/isobar-ui");
    connect(prompter, &Prompter::declined, this,
            [this] { abandon(tr("Logging in to %1 was cancelled.").arg(placement_.host)); });
    connect(process_, &QProcess::bytesWritten, this, &WorkerProcess::sendFromOutbox);
  } else if (placement_.isHere()) {
    if (!hasTheCores && !environment.contains("OMP_WAIT_POLICY")) environment.insert("OMP_WAIT_POLICY", "passive");
    // Even then they spin only briefly, which costs little if the cores turn out to be busy.
    if (hasTheCores && !environment.contains("GOMP_SPINCOUNT")) environment.insert("GOMP_SPINCOUNT", "5000");
    process_->setChildProcessModifier([] { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 2); });
  }
  process_->setProcessEnvironment(environment);

  hasLauncher_ = !placement_.isHere() || placement_.ranks > 1;
  const QStringList words = placement_.command(program_);
  connect(process_, &QProcess::readyReadStandardOutput, this, &WorkerProcess::readRecords);
  connect(process_, &QProcess::readyReadStandardError, this, &WorkerProcess::readLog);
  connect(process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
    readLog();
    abandon(explainExit(code, status));
  });
  connect(process_, &QProcess::errorOccurred, this, [this, words](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      abandon(tr("The worker %1 could not be started (%2).").arg(words.front(), process_->errorString()));
  });
  process_->start(words.front(), words.mid(1));
  if (process_) process_->write(QByteArray::fromStdString(profiler::streamHeader()));
}

QString WorkerProcess::delay() const {
  if (!process_ || placement_.isHere()) return {};
  if (!hasAnswered_) return tr("Waiting for %1… %2").arg(placement_.name(), lastLine_).trimmed();
  const QString file = outbox_ ? outbox_->sending() : QString();
  return file.isEmpty() ? file : tr("Sending %1 to %2…").arg(QFileInfo(file).fileName(), placement_.host);
}

void WorkerProcess::write(const wire::Command& command) {
  if (process_) process_->write(QByteArray::fromStdString(profiler::encodeFrame(command)));
}

void WorkerProcess::send(const wire::Command& command) {
  if (!outbox_) return write(command);
  outbox_->add(command);
  sendFromOutbox();
}

void WorkerProcess::sendFromOutbox() {
  const QString before = delay();
  try {
    for (std::optional<wire::Command> command; process_->bytesToWrite() < 65536 && (command = outbox_->next());)
      write(*command);
  } catch (const engine::InputError& error) {
    return abandon(error.what());
  }
  if (delay() != before) emit delayChanged();
}

void WorkerProcess::sendReceipt() {
  wire::Command command;
  command.mutable_receipt()->set_bytes(acknowledged_ = decoder_.offset());
  command.mutable_receipt()->set_lease_seconds(60);
  write(command);
}

QByteArray WorkerProcess::skipLoginText(const QByteArray& bytes) {
  if (!beforeStream_ || placement_.isHere()) return bytes;
  // The stream's first eight bytes hold a zero, which text does not.
  const qsizetype zero = beforeStream_->append(bytes).indexOf('\0');
  if (zero < 0 && beforeStream_->size() < (1 << 20)) return {};
  const QByteArray all = *std::exchange(beforeStream_, std::nullopt);
  const qsizetype start = std::max<qsizetype>(0, zero + 1 - std::ssize(profiler::streamHeader()));
  hadLoginText_ = start > 0;
  if (hadLoginText_) emit logged(QString::fromUtf8(all.left(start)).trimmed());
  return all.mid(start);
}

void WorkerProcess::readRecords() {
  const QProcess* source = process_;
  const QByteArray bytes = skipLoginText(process_->readAllStandardOutput());
  decoder_.feed({bytes.data(), static_cast<std::size_t>(bytes.size())});
  try {
    for (wire::Record record; process_ == source && decoder_.next(record); record.Clear()) {
      if (record.has_hello()) greet(record.hello());
      if (outbox_) outbox_->restorePaths(record);
      if (process_ == source) emit received(record);
    }
  } catch (const engine::InputError& predicate) {
    abandon(tr("The worker's stream %1.").arg(predicate.what()));
  }
  if (process_ == source && outbox_ && decoder_.offset() > acknowledged_ + 32768) sendReceipt();
}

void WorkerProcess::greet(const wire::Hello& hello) {
  if (hello.protocol() != profiler::kProtocol) {
    return abandon(tr("The worker is Isobar %1 with protocol %2, and this window needs protocol %3; install the same "
                      "version in both places.")
                       .arg(views::text(hello.version()), QString::number(hello.protocol()),
                            QString::number(profiler::kProtocol)));
  }
  hasAnswered_ = true;
  lastLine_.clear();
  if (placement_.isHere()) return;
  placement_.remember();
  if (hadLoginText_)
    emit remarked(
        tr("%1 printed some text before the worker began; it was set aside in the Log.").arg(placement_.name()));
  emit delayChanged();
  if (!outbox_) return;
  outbox_->open(hello);
  receipts_.start();
  sendReceipt();
  sendFromOutbox();
}

void WorkerProcess::readLog() {
  for (const QString& line : QString::fromUtf8(process_->readAllStandardError()).split('\n', Qt::SkipEmptyParts)) {
    if (const QString prefix = "isobar: "; line.startsWith(prefix)) lastComplaint_ = line.mid(prefix.size());
    lastLine_ = line.trimmed().left(300);
    emit logged(line);
  }
  if (!hasAnswered_) emit delayChanged();
}

QString WorkerProcess::explainExit(int code, QProcess::ExitStatus status) const {
  const QString place = placement_.name();
  const QString said = lastLine_.isEmpty() ? QString() : " (" + lastLine_ + ")";
  if (!lastComplaint_.isEmpty() && status == QProcess::NormalExit)
    return tr("The worker stopped: %1").arg(lastComplaint_);
  if (placement_.isRemote() && (code == kSshFailed || status == QProcess::CrashExit)) {
    return (hasAnswered_ ? tr("The link to %1 was lost, or the worker there was killed%2.")
                         : tr("ssh could not log in to %1%2."))
        .arg(placement_.host, said);
  }
  // After a crash, Qt gives the signal's number as the code.
  if (status == QProcess::CrashExit) {
    return code == SIGKILL ? tr("The worker was killed, by a user or by the system for want of memory.")
                           : tr("The worker was ended by a signal (%1).").arg(strsignal(code));
  }
  if (placement_.isHere()) return tr("The worker exited with code %1; see the Log.").arg(code);
  if (code == kShellFoundNoProgram)
    return tr("A program was not found on %1%2. Install isobar there, or give its path under Run, Run on.")
        .arg(place, said);
  return tr("The worker on %1 exited with code %2%3.").arg(place, QString::number(code), said);
}

void WorkerProcess::abandon(const QString& why) {
  discard();
  emit lost(why);
}

void WorkerProcess::discard() {
  receipts_.stop();
  outbox_.reset();
  QProcess* old = std::exchange(process_, nullptr);
  if (!old) return;
  old->disconnect(this);
  for (const QObject* prompter : old->children()) prompter->disconnect(this);
  if (old->state() == QProcess::NotRunning) return old->deleteLater();
  connect(old, &QProcess::finished, old, &QObject::deleteLater);
  if (!hasLauncher_) return old->kill();
  // A launcher must be let cancel its job.
  old->closeWriteChannel();
  old->terminate();
  QTimer::singleShot(1500, old, &QProcess::kill);
}

}  // namespace isobar::app
