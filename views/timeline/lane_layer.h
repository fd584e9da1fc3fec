#pragma once

#include <qcustomplot.h>

#include "views/model/run_model.h"

namespace isobar::views {

/// Draws a recording's lanes in a plot's axis rectangle, from the summary index: the cost follows the number of
/// pixels, not of events. It also says what lies under a point.
class LaneLayer final : public QCPLayerable {
  Q_DECLARE_TR_FUNCTIONS(LaneLayer)

 public:
  struct Hit {
    profiler::Event event;
    std::size_t count;  ///< How many events the mark stands for; `event` is the longest.
  };

  LaneLayer(QCustomPlot& plot, const RunModel& model) : QCPLayerable(&plot, "main"), model_(model) {}

  /// Works out the rows for the axis's present range. Call it before each replot.
  void arrange();
  /// Moves rows that do not all fit. Returns false if they do.
  bool scroll(int pixels);

  std::optional<Hit> hitAt(QPointF point) const;
  void highlight(const std::optional<profiler::Event>& event) { highlighted_ = event; }

 private:
  /// Lanes are named by index, because the recording may have grown since the rows were arranged.
  struct Row {
    std::size_t track;
    int lane;  ///< Or one of the constants below.
    double top;
    double height;
  };

  static constexpr int kHeading = -1;
  static constexpr int kOccupancyTrack = -2;
  static constexpr int kDramTrack = -3;

  void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
  void draw(QCPPainter* painter) override;
  bool drawLane(QPainter& painter, const profiler::Lane& lane, const QRectF& band) const;
  void drawSamples(QPainter& painter, const Row& row) const;
  void drawMessages(QPainter& painter) const;
  void drawCursor(QPainter& painter) const;
  QString emptyText() const;

  const profiler::Lane* laneOf(const Row& row) const;
  QRectF bandOf(const Row& row) const;
  QColor colourOf(const wire::EventType& type) const;
  QColor colour(QPalette::ColorRole role) const { return mParentPlot->palette().color(QPalette::Active, role); }
  QCPAxis& axis() const { return *mParentPlot->xAxis; }

  const RunModel& model_;
  std::vector<Row> rows_;
  std::optional<std::size_t> messageTrack_;
  double contentHeight_ = 0;
  double scroll_ = 0;
  std::optional<profiler::Event> highlighted_;
};

}  // namespace isobar::views
