#pragma once

#include <QObject>
#include <thread>

#include "app/desktop/banner.h"
#include "profiler/capture/capture_file.h"
#include "views/model/run_model.h"

namespace isobar::app {

/// Opens and saves captures and traces on background threads.
class CaptureFiles : public QObject {
  Q_OBJECT

 public:
  CaptureFiles(const views::RunModel& model, Banner& banner) : model_(model), banner_(banner) {}

  /// Overtakes any file that is still being opened.
  void open(const QStringList& paths);
  /// Saves the recording as it is now, while the run goes on. An existing file is replaced only once the new one is
  /// whole.
  void save(const QString& path, profiler::CaptureWriter::Frames frames = profiler::CaptureWriter::Frames::Exact);
  /// Likewise, in the format that the name's ending says.
  void exportTimeline(const QString& path);
  /// Waits for the files that are being written. Returns false if one of those fails.
  bool finishSaving();

 signals:
  /// The receiver may move from the recording. The name is the file's, or says how many there are.
  void opened(const QString& name, isobar::profiler::Recording& recording, bool isCutOff);
  void saving(const QString& path);
  void saved(const QString& path);
  void failed(const QString& sentence);

 private:
  void write(const QString& path, std::function<void(const profiler::Recording&)> work);

  const views::RunModel& model_;
  Banner& banner_;
  std::jthread opening_;
  std::vector<std::jthread> saving_;
};

}  // namespace isobar::app
