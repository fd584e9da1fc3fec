#include "app/desktop/program_profiler.h"

#include <unistd.h>

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <csignal>

#include "app/desktop/application.h"
#include "views/style/decimal_box.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

QLineEdit* addPathRow(QFormLayout& form, const QString& label, const char* name, const QString& meaning,
                      const std::function<void(QLineEdit*)>& browse) {
  auto* field = new QLineEdit(QSettings().value(QString("profile/") + name).toString());
  views::describeControl(*field, name, meaning);
  auto* button = new QPushButton(ProgramProfiler::tr("Choose…"));
  button->setAutoDefault(false);
  QObject::connect(button, &QPushButton::clicked, field, [=] { browse(field); });
  auto* row = new QHBoxLayout;
  row->addWidget(field, 1);
  row->addWidget(button);
  form.addRow(label, row);
  return field;
}

QDoubleSpinBox* addSecondsRow(QFormLayout& form, const QString& label, const char* name, const QString& zero) {
  auto* box = new views::DecimalBox;
  views::describeControl(*box, name, label);
  box->setRange(0, 1e6);
  box->setDecimals(1);
  box->setSuffix(ProgramProfiler::tr(" s"));
  box->setSpecialValueText(zero);
  form.addRow(label, box);
  return box;
}

}  // namespace

ProgramProfiler::ProgramProfiler(views::RunModel& model, Banner& banner) : model_(model), banner_(banner) {
  process_.setProcessChannelMode(QProcess::MergedChannels);
  process_.setStandardInputFile(QProcess::nullDevice());
  process_.setChildProcessModifier([] { setsid(); });
  timer_.setInterval(100);
  connect(&timer_, &QTimer::timeout, this, &ProgramProfiler::follow);
  connect(&process_, &QProcess::readyRead, this, &ProgramProfiler::takeOutput);
  connect(&process_, &QProcess::finished, this, &ProgramProfiler::finish);
  connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error != QProcess::FailedToStart) return;
    timer_.stop();
    emit failed(tr("%1 could not be started: %2.").arg(name_, process_.errorString()));
  });
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Run) isOnShow_ = model_.source() == views::RunModel::Source::Watched;
  });
}

ProgramProfiler::~ProgramProfiler() {
  process_.disconnect();
  stop(SIGTERM);
  if (!process_.waitForFinished(2000)) stop(SIGKILL);
}

void ProgramProfiler::ask(QWidget& window) {
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("profileDialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Profile a program"));
  auto* form = new QFormLayout(dialog);
  QLineEdit* command =
      addPathRow(*form, tr("Command"), "programCommand",
                 tr("A program and its arguments, with double quotes around any that has a space. No shell reads it."),
                 [dialog](QLineEdit* field) {
                   views::askToOpen(dialog, tr("Choose a program"), tr("All files (*)"), {},
                                    [field](QString path) { field->setText('"' + path.replace('"', R"(""")") + '"'); });
                 });
  command->setPlaceholderText("python train.py --epochs 1");
  QLineEdit* folder = addPathRow(*form, tr("In folder"), "programFolder", tr("The folder that the program runs in"),
                                 [dialog](QLineEdit* field) {
                                   views::askForFolder(dialog, tr("Choose a folder"), field->text(),
                                                       [field](const QString& path) { field->setText(path); });
                                 });
  folder->setPlaceholderText(QDir::currentPath());
  QDoubleSpinBox* from = addSecondsRow(*form, tr("Start after"), "programStart", tr("at once"));
  QDoubleSpinBox* length = addSecondsRow(*form, tr("Record for"), "programDuration", tr("as long as it runs"));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* go = buttons->addButton(tr("Profile"), QDialogButtonBox::AcceptRole);
  form->addRow(buttons);
  const auto offer = [=] { go->setEnabled(!QProcess::splitCommand(command->text()).isEmpty()); };
  offer();
  connect(command, &QLineEdit::textChanged, go, offer);
  connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  connect(dialog, &QDialog::accepted, this, [=, this] {
    for (const QLineEdit* field : {command, folder})
      QSettings().setValue("profile/" + field->objectName(), field->text());
    start({QProcess::splitCommand(command->text()), folder->text(), from->value(), length->value()});
  });
  dialog->resize(36 * window.fontMetrics().height(), dialog->sizeHint().height());
  dialog->open();
}

void ProgramProfiler::start(const Request& request) {
  if (isRunning()) return emit failed(tr("%1 is still being profiled.").arg(name_));
  if (!QFileInfo(request.folder.isEmpty() ? "." : request.folder).isDir())
    return emit failed(tr("There is no folder %1.").arg(request.folder));
  name_ = QFileInfo(request.command.front()).fileName();
  capture_.close();
  if (!folder_.emplace().isValid()) return emit failed(folder_->errorString());
  capture_.setFileName(folder_->filePath(QString(name_).remove('%').left(100) + ".isobar"));
  decoder_ = {};
  isOnShow_ = true;
  lastLine_.clear();
  QStringList words{"trace", "--output", capture_.fileName(), "--start", QString::number(request.start)};
  if (request.duration > 0) words << "--duration" << QString::number(request.duration);
  emit starting();
  banner_.announce({tr("Profiling %1. What it prints is in the log.").arg(name_), tr("Stop it"),
                    [this] {
                      stop(SIGTERM);
                      banner_.announce({tr("Waiting for %1 to end…").arg(name_), tr("Kill it"),
                                        [this] { stop(SIGKILL); }, false, true});
                    },
                    false, true});
  timer_.start();
  process_.setWorkingDirectory(request.folder);
  process_.start(workerProgram(), words << "--" << request.command);
}

/// `isobar trace` passes on any signal but the one that kills.
void ProgramProfiler::stop(int signal) {
  if (const auto process = static_cast<pid_t>(process_.processId()); process > 0)
    kill(signal == SIGKILL ? -process : process, signal);
}

void ProgramProfiler::takeOutput() {
  constexpr qint64 kLongestLine = 4096;
  QStringList lines;
  while (process_.canReadLine() || process_.bytesAvailable() > (isRunning() ? kLongestLine : 0))
    lines << QString::fromUtf8(process_.readLine(kLongestLine)).remove('\n');
  if (lines.isEmpty()) return;
  lastLine_ = lines.back();
  emit logged(lines.join('\n'));
}

void ProgramProfiler::follow() {
  if (!isOnShow_ || (!capture_.isOpen() && !capture_.open(QFile::ReadOnly | QFile::Unbuffered))) return;
  try {
    decoder_.feed(capture_.read(4 << 20).toStdString());
    for (wire::Record record; decoder_.next(record); record.Clear()) {
      if (record.has_index()) return timer_.stop();
      model_.applyWatched(std::move(record));
    }
  } catch (const engine::InputError&) {
    timer_.stop();  // Opening it at the end will say why.
  }
}

void ProgramProfiler::finish() {
  timer_.stop();
  takeOutput();
  if (!capture_.exists())
    return emit failed(lastLine_.startsWith("isobar: ")
                           ? lastLine_.mid(8)
                           : tr("%1 was ended before it did anything on a GPU.").arg(name_));
  if (isOnShow_) return emit recorded(capture_.fileName());
  banner_.announce(
      {tr("%1 has ended.").arg(name_), tr("Show its trace"), [this] { emit recorded(capture_.fileName()); }});
}

}  // namespace isobar::app
