#pragma once

// The two pictures of the Compare tab. Each is brought up to date by `refresh`.

#include <QWidget>

#include "views/compare/comparison.h"
#include "views/plots/themed_plot.h"

namespace isobar::views {

/// One step of the baseline over one of the run, on one scale of time.
class StepPair final : public QWidget {
 public:
  StepPair(RunModel& model, const Comparison& comparison);
  void refresh();
  QSize sizeHint() const override;

 private:
  struct Mark {
    QRectF place;
    std::string name;
    QColor colour;
    QString tooltip;
  };
  struct Row {
    QString label;
    double endNs = 0;
    std::vector<Mark> marks;  // Their places are in nanoseconds across.
  };

  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  QRectF onScreen(const Mark& mark, std::size_t row) const;
  const Mark* markAt(QPointF point) const;
  double rowHeight() const { return fontMetrics().height() + 8; }
  double labelWidth() const { return fontMetrics().horizontalAdvance("Baseline 888 ms") + 20; }

  RunModel& model_;
  const Comparison& comparison_;
  std::array<Row, 2> rows_;
};

/// The size of the difference through time, beside the twin's.
class SpreadPlot final : public ThemedPlot {
 public:
  SpreadPlot(RunModel& model, Comparison& comparison);
  void refresh() override;

 private:
  RunModel& model_;
  Comparison& comparison_;
};

}  // namespace isobar::views
