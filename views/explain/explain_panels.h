#pragma once

// The views that say why a GPU kernel takes the time that it does.

#include <QWidget>

#include "views/model/run_model.h"

class QLabel;
class QPushButton;

namespace isobar::views {

/// Throughputs, hit rates, coalescing, conflicts and stalls, beside the roofline.
QWidget* makeCountersPanel(RunModel& model);
/// Which block ran on which multiprocessor, and when.
QWidget* makeBlockMapPanel(RunModel& model);
/// Ranked advice for the selected kernel and the timeline's visible range.
QWidget* makeAdvicePanel(RunModel& model);

/// Each measured kernel's arithmetic against its DRAM traffic, under the measured ceilings.
QWidget* makeRoofline(RunModel& model);

/// A view of something that is measured on request: a line of summary and a Measure button over its content.
/// It measures by itself when it is opened on a kernel that has no result, but not at every move of a slider.
class MeasuredPanel : public QWidget {
 protected:
  MeasuredPanel(RunModel& model, const char* name);

  void setContent(QWidget* content);
  virtual bool hasResult(const wire::KernelInfo& kernel) const = 0;
  virtual void measure(const wire::KernelInfo& kernel) = 0;
  /// Fills the content, and returns the summary. The kernel is null if there is none, or it is not a GPU's.
  virtual QString refresh(const wire::KernelInfo* kernel) = 0;
  void refreshAll();

  RunModel& model_;

 private:
  void showEvent(QShowEvent* event) override;
  void measureIfMissing();

  QLabel* summary_;
  QPushButton* button_;
};

}  // namespace isobar::views
