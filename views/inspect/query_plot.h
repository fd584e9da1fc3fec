#pragma once

#include "views/field/colour_scale.h"
#include "views/inspect/inspect_plot.h"
#include "views/inspect/mean_range.h"
#include "views/inspect/plot_axes.h"

namespace isobar::views {

/// A plot of the answer to one kind of query, about the variable on show and the places marked on the map.
class QueryPlot : public InspectPlot {
 public:
  QueryPlot(RunModel& model, const MeanRange& mean, const char* name, wire::Query::Kind kind);

  bool isSettled() const override;
  /// Where the axis of levels ends, in its own unit, in place of the highest level.
  void setTop(std::optional<double> top);

 protected:
  /// Plots `answer()`, and returns the title.
  virtual QString plotAnswer() = 0;
  /// Adds what is particular to its kind to a question that has the variable on show.
  virtual void complete(wire::Query& query) const;
  /// Why there is nothing to ask; empty if there is something.
  virtual QString obstacle() const;
  /// Called when a question has been asked, or withdrawn with one of no kind.
  virtual void asked(const wire::Query& /*query*/) {}

  const wire::Answer& answer() const { return answer_; }
  int fieldIndex() const { return answer_.query().slice().field(); }
  const wire::FieldInfo& field() const { return run().fields(fieldIndex()); }
  QString placeLabel(int index) const;
  /// Of every answer to this question, so that ranges hold still as time passes.
  Extremes extremes() const;
  /// The same, of the levels that are in view. It also sets up the vertical axis.
  Extremes showLevels(const VerticalAxis& levels);

  void refresh() override;
  void resetRanges() override;

 private:
  void follow(int changes) override;
  void hideEvent(QHideEvent* event) override;
  wire::Query question() const;
  /// A mean stops at the last step that the run has reached, and is taken again once the run rests further on.
  bool isMeanBehind() const;
  void ask(const wire::Query& query);
  void receive(const wire::Answer& answer);
  void coverAnswer();
  QString timeDetail() const;

  const MeanRange& mean_;
  wire::Query::Kind kind_;
  wire::Query query_;
  std::int64_t furthestWhenAsked_ = 0;
  wire::Answer answer_;  // Perhaps to an earlier question, while the next is awaited.
  int level_ = 0;
  bool isAnswered_ = false;
  std::vector<Extremes> extremes_;  // Of each level.
  std::optional<double> top_;
  QTimer slow_;
};

QueryPlot* makeProfilePlot(RunModel& model, const MeanRange& mean);
QueryPlot* makeSeriesPlot(RunModel& model, const MeanRange& mean);
/// For a SECTION or a ZONAL_MEAN.
QueryPlot* makeSectionPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind);
/// For a ZONAL_SPECTRUM or an ENERGY_SPECTRUM.
QueryPlot* makeSpectrumPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind);
InspectPlot* makeBudgetPlot(RunModel& model);

}  // namespace isobar::views
