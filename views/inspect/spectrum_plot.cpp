// Variance, or kinetic energy, against zonal wavenumber.

#include "views/field/selection.h"
#include "views/inspect/query_plot.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr double kUsualLatitude = 45;
constexpr double kSpectrumDepth = 1e-9;  // Further down there is only the rounding of FP32 frames.
constexpr int kFirstGuidedWave = 6;      // Near that of the storms, which feed the smaller scales.

class SpectrumPlot final : public QueryPlot {
 public:
  SpectrumPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind)
      : QueryPlot(model, mean, kind == wire::Query::ENERGY_SPECTRUM ? "energyPlot" : "spectrumPlot", kind),
        isEnergy_(kind == wire::Query::ENERGY_SPECTRUM),
        guideLabel_(new QCPItemText(this)) {
    addGraph();
    addGraph();
    guideLabel_->setText("k⁻³");
    guideLabel_->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
    guideLabel_->setVisible(false);
  }

 private:
  QString obstacle() const override {
    const QString usual = QueryPlot::obstacle();
    const QString lack = usual.isEmpty() && isEnergy_ ? Lacks::of(model_).wind : usual;
    const bool wasLeftOut = usual.isEmpty() && !lack.isEmpty() && windFields(run());
    return wasLeftOut ? lack + " " + tr("Show arrows while the run plays, or record both with --field.") : lack;
  }

  void complete(wire::Query& query) const override {
    profiler::SliceId slice = model_.slice();
    if (const auto wind = windFields(run()); wind && isEnergy_) {
      slice = sliceNear(model_, wind->first, levelKey(profiler::levelsOf(run(), slice.field), slice.level));
      query.set_second_field(wind->second);
    } else {
      query.add_places()->set_latitude(model_.places().empty() ? kUsualLatitude : model_.places().front().latitude());
    }
    query.mutable_slice()->set_field(slice.field);
    query.mutable_slice()->set_level(slice.level);
  }

  std::string unit() const {
    const std::string& own = field().unit();
    return own.empty() || own == "1" ? "" : own.find_first_of("/ ") == std::string::npos ? own + "²" : "(" + own + ")²";
  }

  /// A slope of -3, just above the spectrum. Returns its top.
  double plotGuide() {
    const int last = answer().x_size();
    const int first = std::min(kFirstGuidedWave, last / 2);
    double highest = 0;
    for (int wave = first; wave <= last; ++wave)
      highest = std::max(highest, answer().values(wave - 1) * std::pow(wave, 3));
    const auto at = [&](double wave) { return 2 * highest / std::pow(wave, 3); };
    graph(1)->setData({1.0 * first, 1.0 * last}, {at(first), at(last)});
    graph(1)->setPen(QPen(colour(QPalette::LinkVisited), 1.2, Qt::DashLine));
    const double middle = std::sqrt(first * last);
    guideLabel_->position->setCoords(middle, at(middle));
    guideLabel_->setColor(colour(QPalette::LinkVisited));
    guideLabel_->setFont(font());
    guideLabel_->setVisible(highest > 0);
    return at(first);
  }

  QString plotAnswer() override {
    const double most = extremes().most > 0 ? extremes().most : 1;
    graph(0)->data()->clear();
    for (int i = 0; i < answer().x_size(); ++i)
      graph(0)->addData(answer().x(i), answer().values(i) > 0 ? answer().values(i) : NAN);
    dressCurve(*graph(0));
    const double top = std::max(5 * most, isEnergy_ ? 1.3 * plotGuide() : 0);
    xAxis->setLabel(tr("Zonal wavenumber"));
    const QString name = isEnergy_ ? tr("Kinetic energy") : tr("Variance");
    yAxis->setLabel(unit().empty() ? name : name + ", " + text(unit()));
    fitLogarithmic(*xAxis, 0.9, 1.1 * answer().x_size(), true);
    fitLogarithmic(*yAxis, std::max<double>(extremes().least, kSpectrumDepth * most) / 2, top, false);
    const QString slice = sliceLabel(run(), {fieldIndex(), answer().query().slice().level()});
    if (isEnergy_) return tr("Kinetic energy%1, 30° to 60° N and S").arg(slice.mid(text(field().label()).size()));
    if (!(extremes().most > 0)) return tr("%1 does not vary around %2").arg(slice, placeLabel(0).section(',', 0, 0));
    return tr("%1, around %2").arg(slice, placeLabel(0).section(',', 0, 0));
  }

  QString valueAt(QPointF pixel) const override {
    const int wave = qRound(std::clamp<double>(xAxis->pixelToCoord(pixel.x()), 1, answer().x_size()));
    return valueLabel(answer().values(wave - 1), unit()) + "\n" + tr("Wavenumber %1").arg(wave);
  }

  bool isEnergy_;
  QCPItemText* guideLabel_;
};

}  // namespace

QueryPlot* makeSpectrumPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind) {
  return new SpectrumPlot(model, mean, kind);
}

}  // namespace isobar::views
