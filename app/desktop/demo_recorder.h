#pragma once

#include "app/desktop/capture_files.h"

namespace isobar::app {

class RunController;

/// Measures every stop of every slider of the live run, and then saves it with its frames packed.
class DemoRecorder final : public QObject {
  Q_OBJECT

 public:
  DemoRecorder(views::RunModel& model, RunController& controller, Banner& banner, CaptureFiles& captures);

  /// Throws InputError if the file cannot be made.
  void record(const QString& path);

 signals:
  void failed(const QString& sentence);

 private:
  void finish(int changes);

  views::RunModel& model_;
  RunController& controller_;
  Banner& banner_;
  CaptureFiles& captures_;
  QString path_;  // While the kernels are being measured.
};

}  // namespace isobar::app
