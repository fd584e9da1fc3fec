#pragma once

#include <qcustomplot.h>

#include "profiler/trace/event_search.h"
#include "views/model/run_model.h"
#include "views/timeline/event_styles.h"
#include "views/timeline/row_layout.h"

namespace isobar::views {

/// Draws a recording's lanes in a plot's axis rectangle, from the summary index: the cost follows the number of
/// pixels, not of events. It also says what lies under a point.
class LaneLayer final : public QCPLayerable {
  Q_DECLARE_TR_FUNCTIONS(LaneLayer)

 public:
  using Row = RowLayout::Row;

  struct Hit {
    profiler::Event event;
    profiler::EventPlace place;
    std::size_t count;  ///< How many events the mark stands for; `event` is the longest.
  };

  LaneLayer(QCustomPlot& plot, const RunModel& model) : QCPLayerable(&plot, "main"), model_(model) {}

  /// Forgets all that was chosen for another recording.
  void reset();
  /// Works out the rows for the axis's present range. Call it before each replot.
  void arrange();

  RowLayout layout;
  std::optional<Hit> highlighted;
  /// By type. If there are any, the other events are faded.
  std::vector<bool> matches;
  bool showsLaunches = true;

  const Row* rowAt(QPointF point) const;
  std::optional<Hit> hitAt(QPointF point) const;
  /// Where a row's events are drawn.
  QRectF bandOf(const Row& row) const;
  /// Null for a row that has no events.
  const profiler::Lane* laneOf(const Row& row) const;
  /// A click on a name folds its row, unless it falls here.
  QRectF pinOf(const Row& row) const;
  bool isOnScreen(const Row& row) const;
  profiler::TimeSpan view() const { return {std::llround(axis().range().lower), std::llround(axis().range().upper)}; }
  QCPAxis& axis() const { return *mParentPlot->xAxis; }
  const profiler::Recording& recording() const { return model_.recording(); }

  /// The track whose pin is offered.
  std::optional<std::size_t> hovered;

 private:
  struct SlicedRow {
    const Row* row;
    std::vector<profiler::Slice> slices;
  };

  std::vector<SlicedRow> sliceRows() const;
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
  void draw(QCPPainter* painter) override;
  void drawName(QPainter& painter, const Row& row) const;
  void drawLane(QPainter& painter, const profiler::Lane& lane, std::span<const profiler::Slice> slices,
                const QRectF& band);
  void drawLabel(QPainter& painter, const profiler::Event& event, const QRectF& mark);
  void drawSamples(QPainter& painter, const Row& row) const;
  void drawHighlight(QPainter& painter) const;
  void drawCursor(QPainter& painter) const;
  void drawRuler(QPainter& painter) const;
  QString emptyText() const;

  QColor colour(QPalette::ColorRole role) const { return mParentPlot->palette().color(QPalette::Active, role); }

  const RunModel& model_;
  EventStyles styles_;
};

}  // namespace isobar::views
