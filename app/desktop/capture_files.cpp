#include "app/desktop/capture_files.h"

#include <QFileInfo>

namespace isobar::app {

void CaptureFiles::open(const QString& path) {
  const auto cancel = [this] {
    opening_.request_stop();
    banner_.announce({});
  };
  banner_.announce({tr("Opening %1…").arg(QFileInfo(path).fileName()), tr("Cancel"), cancel, false, true});
  opening_ = std::jthread([this, path](const std::stop_token& stop) {
    const auto inWindow = [&](auto work) {
      QMetaObject::invokeMethod(
          this, [stop, work] { stop.stop_requested() ? void() : work(); }, Qt::QueuedConnection);
    };
    try {
      auto recording = std::make_shared<profiler::Recording>();
      double shown = 0;
      const profiler::CaptureEnd end =
          profiler::readCapture(path.toStdString(), [&](wire::Record&& record, double fraction) {
            recording->apply(std::move(record));
            if (fraction > shown + 0.02) inWindow([this, done = shown = fraction] { banner_.setProgress(done); });
            return !stop.stop_requested();
          });
      inWindow([=, this] { emit opened(path, *recording, end == profiler::CaptureEnd::CutOff); });
    } catch (const std::exception& error) {
      inWindow([this, sentence = QString(error.what())] { emit failed(sentence); });
    }
  });
}

void CaptureFiles::save(const QString& path, profiler::CaptureWriter::Frames frames) {
  saving_.emplace_back([this, path, frames, recording = model_.recording()] {
    try {
      profiler::CaptureWriter writer(path.toStdString(), engine::Overwrite::Allow, frames);
      recording.save(writer);
      writer.finish();
      emit saved(path);
    } catch (const std::exception& error) {
      emit failed(error.what());
    }
  });
}

}  // namespace isobar::app
