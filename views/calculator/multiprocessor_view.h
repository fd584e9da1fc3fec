#pragma once

#include <QWidget>

#include "profiler/occupancy/occupancy.h"

namespace isobar::views {

/// A drawing of one multiprocessor: its execution units, over the four resources that blocks fill.
/// The lettering and the detail grow with the room, and each part has a tooltip.
class MultiprocessorView : public QWidget {
 public:
  MultiprocessorView();

  /// `sm` must outlive the view, as the rows of the tables do.
  void setContents(const profiler::Architecture& sm, const profiler::Occupancy& result, QColor colour);
  /// Adopts a widget and keeps it over the resources, where it takes no room from the layout.
  void setOverlay(QWidget* overlay);

  QSize minimumSizeHint() const override;
  QSize sizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent*) override;
  void resizeEvent(QResizeEvent*) override;

 private:
  struct Plan;
  Plan plan() const;
  void placeOverlay();
  QString tooltipAt(QPoint point) const;

  const profiler::Architecture* sm_;
  profiler::Occupancy result_;
  QColor colour_;
  QWidget* overlay_ = nullptr;
};

}  // namespace isobar::views
