#pragma once

#include "views/model/throttle.h"
#include "views/plots/themed_plot.h"
#include "views/timeline/lane_layer.h"
#include "views/timeline/time_ticker.h"

namespace isobar::views {

/// The lanes on their axis of time, and what the mouse and the keys do to them.
class TimelinePlot final : public ThemedPlot {
  Q_OBJECT

 public:
  explicit TimelinePlot(RunModel& model);

  QAction* const follow;
  QAction* const fit;
  QAction* const sample;
  QAction* const launches;
  QScrollBar* const scrollBar = new QScrollBar;

  LaneLayer& lanes() const { return *lanes_; }
  /// None while there is nothing to show.
  std::optional<QCPRange> wholeRun() const;
  /// Every move by the user ends here: it stops following, and keeps the run within reach.
  void moveTo(double startNs, double sizeNs);
  /// Highlights an event, and brings it into view at a size that can be seen.
  void reveal(const profiler::EventPlace& place);
  void refresh() override;

 signals:
  void moved();

 private:
  void onChange(int changes);
  void followLatest();
  void revealCursor();
  void fitWholeRun();
  void fitSpan(profiler::TimeSpan span);
  void pan(double share) { moveTo(xAxis->range().lower + share * xAxis->range().size(), xAxis->range().size()); }
  void zoom(double factor, double x);
  void pick();
  void clickName(QPointF point);
  bool takeRowKey(int key);
  std::int64_t timeAt(double x) const { return std::llround(xAxis->pixelToCoord(x)); }

  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

  RunModel& model_;
  LaneLayer* lanes_;
  QSharedPointer<TimeTicker> ticker_ = QSharedPointer<TimeTicker>::create();
  double followedNs_ = 0;
  QPointF pointer_;
  QPointF pressedAt_;
  std::int64_t pressedNs_ = 0;
  std::optional<LaneLayer::Hit> pressedOn_;
  bool isDragging_ = false;
  bool isMeasuring_ = false;
  Throttle throttle_;
};

}  // namespace isobar::views
