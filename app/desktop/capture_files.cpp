#include "app/desktop/capture_files.h"

#include <QCoreApplication>
#include <QFileInfo>

#include "profiler/formats/exports.h"
#include "profiler/formats/traces.h"

namespace isobar::app {

void CaptureFiles::open(const QStringList& paths) {
  const QString first = QFileInfo(paths.front()).fileName();
  const QString name = paths.size() == 1 ? first : tr("%1 and %2 more").arg(first, QString::number(paths.size() - 1));
  std::vector<std::filesystem::path> files;
  for (const QString& path : paths) files.emplace_back(path.toStdString());
  const auto cancel = [this] {
    opening_.request_stop();
    banner_.announce({});
  };
  banner_.announce({tr("Opening %1…").arg(name), tr("Cancel"), cancel, false, true});
  opening_ = std::jthread([this, name, files](const std::stop_token& stop) {
    const auto inWindow = [&](auto work) {
      QMetaObject::invokeMethod(
          this, [stop, work] { stop.stop_requested() ? void() : work(); }, Qt::QueuedConnection);
    };
    try {
      auto recording = std::make_shared<profiler::Recording>();
      double shown = 0;
      const profiler::CaptureEnd end = profiler::loadTraces(files, *recording, [&](double fraction) {
        if (fraction > shown + 0.02) inWindow([this, done = shown = fraction] { banner_.setProgress(done); });
        return !stop.stop_requested();
      });
      inWindow([=, this] { emit opened(name, *recording, end == profiler::CaptureEnd::CutOff); });
    } catch (const std::exception& error) {
      inWindow([this, sentence = QString(error.what())] { emit failed(sentence); });
    }
  });
}

void CaptureFiles::save(const QString& path, profiler::CaptureWriter::Frames frames) {
  write(path, [=](const profiler::Recording& recording) {
    profiler::CaptureWriter writer(path.toStdString(), engine::Overwrite::Allow, frames);
    recording.save(writer);
    writer.finish();
  });
}

void CaptureFiles::exportTimeline(const QString& path) {
  write(path, [=](const profiler::Recording& recording) {
    profiler::exportTrace(recording, path.toStdString(), engine::Overwrite::Allow);
  });
}

bool CaptureFiles::finishSaving() {
  bool hasFailed = false;
  const QObject listener;
  connect(this, &CaptureFiles::failed, &listener, [&] { hasFailed = true; });
  saving_.clear();
  QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
  return !hasFailed;
}

void CaptureFiles::write(const QString& path, std::function<void(const profiler::Recording&)> work) {
  emit saving(path);
  saving_.emplace_back([this, path, work = std::move(work), recording = model_.recording()] {
    try {
      work(recording);
      QMetaObject::invokeMethod(this, [this, path] { emit saved(path); });
    } catch (const std::exception& error) {
      QMetaObject::invokeMethod(this, [this, sentence = QString(error.what())] { emit failed(sentence); });
    }
  });
}

}  // namespace isobar::app
