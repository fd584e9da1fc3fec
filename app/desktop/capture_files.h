#pragma once

#include <QObject>
#include <thread>

#include "app/desktop/banner.h"
#include "profiler/capture/capture_file.h"
#include "views/model/run_model.h"

namespace isobar::app {

/// Opens and saves captures on background threads.
class CaptureFiles : public QObject {
  Q_OBJECT

 public:
  CaptureFiles(const views::RunModel& model, Banner& banner) : model_(model), banner_(banner) {}

  /// Overtakes any file that is still being opened.
  void open(const QString& path);
  /// Saves the recording as it is now, while the run goes on. An existing file is replaced only once the new one is
  /// whole.
  void save(const QString& path, profiler::CaptureWriter::Frames frames = profiler::CaptureWriter::Frames::Exact);

 signals:
  /// The receiver may move from the recording.
  void opened(const QString& path, isobar::profiler::Recording& recording, bool isCutOff);
  void saved(const QString& path);
  void failed(const QString& sentence);

 private:
  const views::RunModel& model_;
  Banner& banner_;
  std::jthread opening_;
  std::vector<std::jthread> saving_;  // Closing the window waits for these.
};

}  // namespace isobar::app
