#pragma once

#include "views/inspect/inspect_plot.h"

namespace isobar::views {

/// Some curves of one study, with a legend and the values under the pointer.
class StudyPlot : public InspectPlot {
 public:
  StudyPlot(RunModel& model, const char* name, wire::Curve::Study study, Qt::Alignment legendPlace);

  void refresh() override;

 protected:
  /// Adds graphs for the study's curves, of which there is at least one, and ends with `present`.
  virtual void plot(const std::vector<const wire::Curve*>& curves) = 0;
  virtual QString hint() const { return " "; }
  virtual QString xText(double x) const { return QString::number(x); }

  /// With a mark of its own on each point, so that colour is not needed to tell it from the others.
  QCPGraph& addMeasured(const QString& name, int series);
  /// A thin dashed line, which is in the legend and the tooltip only if it has a name.
  QCPGraph& addGuide(const QString& name, const QColor& ink);
  QColor inkOf(int series) const;
  /// Logarithmic, with a tick at each of these.
  void markAlong(const QList<double>& ticks);

 private:
  void follow(int changes) override;
  QString valueAt(QPointF pixel) const override;

  wire::Curve::Study study_;
};

/// A study of the run on show, on the same GPU if it is live on one and `keepsDevice`.
wire::Command studyOf(const RunModel& model, bool keepsDevice);

}  // namespace isobar::views
