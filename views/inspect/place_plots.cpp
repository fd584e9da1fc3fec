// The two plots of one place: its vertical profile and its time series.

#include "views/field/selection.h"
#include "views/inspect/plot_axes.h"
#include "views/inspect/query_plot.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

class ProfilePlot final : public QueryPlot {
 public:
  ProfilePlot(RunModel& model, const MeanRange& mean)
      : QueryPlot(model, mean, "profilePlot", wire::Query::PROFILE), marker_(new QCPItemStraightLine(this)) {
    addGraph(yAxis, xAxis);
  }

 private:
  QString plotAnswer() override {
    levels_ = VerticalAxis(run(), fieldIndex());
    graph()->data()->clear();
    for (int level = 0; level < answer().values_size(); ++level)
      graph()->addData(levels_.positionOf(level), answer().values(level));
    dressCurve(*graph());
    const Extremes inView = showLevels(levels_);
    xAxis->setLabel(nameWithUnit(field().label(), field().unit()));
    fit(*xAxis, inView.least, inView.most, 0.05);
    placeMarker(*marker_, Qt::Horizontal, levels_.positionOf(model_.slice().level));
    return tr("Profile at %1").arg(placeLabel(0));
  }

  int levelAt(QPointF pixel) const {
    const auto distance = [&](double position) { return std::abs(yAxis->coordToPixel(position) - pixel.y()); };
    return static_cast<int>(std::ranges::min_element(levels_.positions(), {}, distance) - levels_.positions().begin());
  }

  QString valueAt(QPointF pixel) const override {
    const int level = levelAt(pixel);
    return valueLabel(answer().values(level), field().unit()) + "\n"
           + levelLabel(profiler::levelsOf(run(), fieldIndex()), level);
  }

  void clicked(QPointF pixel) override { model_.watch({fieldIndex(), levelAt(pixel)}); }

  VerticalAxis levels_;
  QCPItemStraightLine* marker_;
};

class SeriesPlot final : public QueryPlot {
 public:
  SeriesPlot(RunModel& model, const MeanRange& mean)
      : QueryPlot(model, mean, "seriesPlot", wire::Query::SERIES), marker_(new QCPItemStraightLine(this)) {
    addGraph();
  }

 private:
  QString plotAnswer() override {
    const double unit = timeUnitOf(run()).seconds;
    graph()->data()->clear();
    for (int i = 0; i < answer().x_size(); ++i) graph()->addData(answer().x(i) / unit, answer().values(i));
    dressCurve(*graph());
    dressTimeAxis(*xAxis, run());
    yAxis->setLabel(text(field().unit()));
    fit(*xAxis, 0, timePosition(run(), model_.lastStep()), 0.01);
    fit(*yAxis, extremes().least, extremes().most, 0.05);
    placeMarker(*marker_, Qt::Vertical, timePosition(run(), model_.shownStep()));
    return sliceLabel(run(), {fieldIndex(), answer().query().slice().level()});
  }

  QString valueAt(QPointF pixel) const override {
    const auto distance = [&](const QCPGraphData& point) {
      return std::abs(xAxis->coordToPixel(point.key) - pixel.x());
    };
    const QCPGraphData& nearest = *std::ranges::min_element(*graph()->data(), {}, distance);
    return valueLabel(nearest.value, field().unit()) + "\n" + momentLabel(run(), stepAtPosition(run(), nearest.key));
  }

  void clicked(QPointF pixel) override { model_.pickStep(stepAtPosition(run(), xAxis->pixelToCoord(pixel.x()))); }

  QCPItemStraightLine* marker_;
};

}  // namespace

QueryPlot* makeProfilePlot(RunModel& model, const MeanRange& mean) { return new ProfilePlot(model, mean); }
QueryPlot* makeSeriesPlot(RunModel& model, const MeanRange& mean) { return new SeriesPlot(model, mean); }

}  // namespace isobar::views
