#include "views/field/colour_scale.h"
#include "views/model/labels.h"
#include "views/model/run_model.h"
#include "views/plots/plots.h"
#include "views/plots/themed_plot.h"

namespace isobar::views {
namespace {

constexpr std::size_t kMostPlots = 4;

class CurvePlots final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(CurvePlots)

 public:
  explicit CurvePlots(RunModel& model) : model_(model) {
    setObjectName("curvePlots");
    setAccessibleName(tr("Curves"));
    setToolTip(tr("Drag to pan, scroll to zoom, double-click to see everything."));
    setAutoAddPlottableToLegend(false);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if ((changes & RunModel::Frames) && framesOnShow() != frames_) refresh();
    });
  }

 private:
  using Frames = std::vector<std::shared_ptr<const wire::FieldFrame>>;

  Frames framesOnShow() const {
    Frames frames;
    const profiler::Recording& recording = model_.recording();
    for (int field = 0; field < recording.run().fields_size() && frames.size() < kMostPlots; ++field) {
      if (recording.run().fields(field).shape() == wire::FieldInfo::SPHERE) continue;
      if (auto frame = recording.frames().nearest({field, 0}, model_.shownStep())) frames.push_back(std::move(frame));
    }
    return frames;
  }

  void refresh() override {
    frames_ = framesOnShow();
    clearPlottables();
    plotLayout()->clear();
    plotLayout()->setRowSpacing(0);
    auto* margins = new QCPMarginGroup(this);
    for (const auto& frame : frames_) {
      const wire::FieldInfo& field = model_.recording().run().fields(frame->field());
      field.shape() == wire::FieldInfo::IMAGE ? addImage(field, *frame) : addPlot(field, *frame, margins);
    }
    delete std::exchange(margins_, margins);
    applyPalette();
    replot(rpQueuedRefresh);
  }

  void addImage(const wire::FieldInfo& field, const wire::FieldFrame& frame) {
    auto* rect = new QCPAxisRect(this);
    auto* bar = new QCPColorScale(this);
    plotLayout()->addElement(plotLayout()->rowCount(), 0, rect);
    plotLayout()->addElement(plotLayout()->rowCount(), 0, bar);
    bar->setType(QCPAxis::atBottom);
    bar->setBarWidth(10);
    bar->setMinimumMargins({40, 0, 20, 0});
    bar->setLabel(text(field.label())
                  + (field.x_step() > 1 ? tr(", one element in %1 each way").arg(field.x_step()) : ""));
    dressAxis(*bar->axis());
    QCPAxis* across = rect->axis(QCPAxis::atBottom);
    QCPAxis* down = rect->axis(QCPAxis::atLeft);
    across->setLabel(text(field.x_label()));
    down->setLabel(tr("Row"));
    down->setRangeReversed(true);

    const int rows = frame.values_size() / field.columns();
    auto* image = new QCPColorMap(across, down);
    image->data()->setSize(field.columns(), rows);
    image->data()->setRange({0, (field.columns() - 1) * field.x_step()}, {0, (rows - 1) * field.x_step()});
    for (int i = 0; i < frame.values_size(); ++i)
      image->data()->setCell(i % field.columns(), i / field.columns(),
                             std::isfinite(frame.values(i)) ? frame.values(i) : NAN);
    const ColourScale scale{0, 1, 9};
    QCPColorGradient colours;
    for (int band = 0; band < scale.bands; ++band)
      colours.setColorStopAt(band / (scale.bands - 1.0), scale.colourOfBand(band));
    colours.setNanHandling(QCPColorGradient::nhTransparent);
    image->setColorScale(bar);
    image->setGradient(colours);
    image->setInterpolate(false);
    const auto& series = model_.recording().frames().slices().at({frame.field(), 0});
    image->setDataRange(series.least < series.most ? QCPRange(series.least, series.most)
                                                   : QCPRange(series.most - 1.0, series.most + 1.0));
    image->rescaleAxes();
  }

  void addPlot(const wire::FieldInfo& field, const wire::FieldFrame& frame, QCPMarginGroup* margins) {
    auto* key = new QCPLegend;
    plotLayout()->addElement(plotLayout()->rowCount(), 0, key);
    plotLayout()->setRowStretchFactor(plotLayout()->rowCount() - 1, 0.001);
    key->setLayer("legend");
    dressLegend(*key);

    auto* rect = new QCPAxisRect(this);
    plotLayout()->addElement(plotLayout()->rowCount(), 0, rect);
    rect->setMarginGroup(QCP::msLeft, margins);
    rect->setRangeDrag(Qt::Horizontal);
    rect->setRangeZoom(Qt::Horizontal);
    QCPAxis* across = rect->axis(QCPAxis::atBottom);
    QCPAxis* up = rect->axis(QCPAxis::atLeft);
    for (QCPAxis* axis : {across, up}) axis->grid()->setLayer("grid");
    across->setLabel(text(field.x_label()));
    up->setLabel(text(field.unit().empty() ? field.label() : field.label() + " (" + field.unit() + ")"));

    const int points = frame.values_size() / field.series_size();
    for (int series = 0; series < field.series_size(); ++series) {
      QCPGraph* graph = addGraph(across, up);
      for (int i = 0; i < points; ++i)
        graph->addData(field.x_start() + i * field.x_step(), frame.values(series * points + i));
      graph->setPen(QPen(colour(series % 2 == 0 ? QPalette::Link : QPalette::LinkVisited), 0));
      if (points <= 64) graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 5));
      graph->setName(text(field.series(series)));
      graph->addToLegend(key);
    }
    across->rescale();
    up->rescale();
    up->scaleRange(1.1);
  }

  void mouseDoubleClickEvent(QMouseEvent*) override { refresh(); }

  RunModel& model_;
  Frames frames_;
  QCPMarginGroup* margins_ = nullptr;
};

}  // namespace

QWidget* makeCurvePlots(RunModel& model) { return new CurvePlots(model); }

}  // namespace isobar::views
