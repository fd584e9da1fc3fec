#include "app/desktop/outbox.h"

#include <QDir>

#include "app/desktop/placement.h"
#include "engine/core/error.h"
#include "engine/custom/named_files.h"
#include "views/model/labels.h"

namespace isobar::app {
namespace {

using views::text;

wire::Start* startIn(wire::Command& command) {
  if (command.has_start()) return command.mutable_start();
  if (command.has_build()) return command.mutable_build();
  if (command.has_climb()) return command.mutable_climb()->mutable_run();
  if (command.has_twin()) return command.mutable_twin()->mutable_run();
  return command.has_study() ? command.mutable_study()->mutable_run() : nullptr;
}

}  // namespace

void Outbox::need(const QString& path) {
  const QFileInfo info(path);
  if (info.isDir()) {
    for (const QFileInfo& entry : QDir(path).entryInfoList(QDir::Files)) need(entry.absoluteFilePath());
  }
  // Of one that is missing, the worker says so.
  const std::pair version(info.lastModified(), info.size());
  if (info.isFile() && std::exchange(sent_[QDir::cleanPath(path)], version) != version)
    unsent_ << QDir::cleanPath(path);
}

void Outbox::gatherFiles(wire::Start& start) {
  const auto& types = hello_->workloads();
  const auto type =
      start.workload().empty() ? types.begin() : std::ranges::find(types, start.workload(), &wire::WorkloadType::name);
  if (type == types.end()) return;
  for (const wire::Parameter& parameter : type->parameters()) {
    const bool holdsPaths = parameter.takes_toml() || parameter.kind() == wire::Parameter::FILE
                            || parameter.kind() == wire::Parameter::PATHS || parameter.kind() == wire::Parameter::ARRAY;
    if (!holdsPaths || !start.settings().contains(parameter.name())) continue;
    QStringList paths = text(start.settings().at(parameter.name())).split('\n', Qt::SkipEmptyParts);
    for (QString& path : paths) {
      if (path.startsWith(kOnHost)) {
        path.remove(0, QString(kOnHost).size());
      } else if (!parameter.takes_toml() || QFileInfo(path).isFile()) {
        path = QFileInfo(path).absoluteFilePath();
        need(path);
        if (parameter.kind() == wire::Parameter::FILE) {
          for (const std::filesystem::path& named : engine::custom::filesNamedBy(path.toStdString())) need(text(named));
        }
        path.prepend(text(hello_->mirror()));
      }
    }
    (*start.mutable_settings())[parameter.name()] = paths.join('\n').toStdString();
  }
}

std::optional<wire::Command> Outbox::next() {
  if (!hello_ || waiting_.empty()) return std::nullopt;
  if (wire::Start* start = startIn(waiting_.front()); start && !std::exchange(isFirstGathered_, true))
    gatherFiles(*start);
  if (!file_.isOpen() && !unsent_.isEmpty()) {
    file_.setFileName(unsent_.takeFirst());
    file_.open(QFile::ReadOnly);
  } else if (!file_.isOpen()) {
    const wire::Command command = std::move(waiting_.front());
    waiting_.pop_front();
    isFirstGathered_ = false;
    return command;
  }
  wire::Command command;
  wire::FilePart& part = *command.mutable_put();
  part.set_path(file_.fileName().toStdString());
  part.set_offset(file_.pos());
  if (file_.isOpen()) part.set_bytes(file_.read(256 << 10).toStdString());
  if (file_.error() != QFile::NoError)
    throw engine::InputError(
        QObject::tr("%1 cannot be read: %2.").arg(file_.fileName(), file_.errorString()).toStdString());
  if (file_.atEnd()) file_.close();
  return command;
}

void Outbox::restorePaths(wire::Record& record) const {
  if (!hello_ || hello_->mirror().empty()) return;
  const auto restore = [&](std::string* words) { *words = text(*words).remove(text(hello_->mirror())).toStdString(); };
  if (record.has_notice()) restore(record.mutable_notice()->mutable_text());
  if (record.has_ended()) restore(record.mutable_ended());
  if (record.has_trial()) restore(record.mutable_trial()->mutable_detail());
  if (!record.has_build()) return;
  wire::Build& build = *record.mutable_build();
  for (std::string* path : {build.mutable_description_path(), build.mutable_source_path()}) {
    if (!path->empty() && !path->starts_with(hello_->mirror())) path->insert(0, kOnHost);
    restore(path);
  }
  restore(build.mutable_log());
}

}  // namespace isobar::app
