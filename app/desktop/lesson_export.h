#pragma once

#include <QTimer>
#include <deque>

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

class LessonWindow;

/// Plays a lesson in its window, and makes one HTML file of the text and of a picture of each beat. Where a beat shows
/// the block slider, it has a picture and a text for each of its positions. Destroying it cancels it and leaves no
/// file.
class LessonExport final : public QObject {
  Q_OBJECT

 public:
  LessonExport(LessonWindow& window, QString path);

 signals:
  void ended(const QString& failure);

 private:
  void advance();
  void beginBeat();
  void listStops();
  void takePicture();
  void end(const QString& failure);

  LessonWindow& window_;
  QString path_;
  int positionBefore_;
  int position_ = -1;
  std::deque<wire::Shape> stops_;
  wire::Shape ownStop_;
  bool hasListed_ = false;
  int quietTicks_ = 0;
  QString body_;
  QTimer pulse_;
};

}  // namespace isobar::app
