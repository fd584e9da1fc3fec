#include "views/inspect/inspect_plot.h"
#include "views/model/labels.h"
#include "views/model/run_model.h"
#include "views/plots/image_plot.h"
#include "views/plots/plots.h"
#include "views/plots/themed_plot.h"

namespace isobar::views {
namespace {

constexpr std::size_t kMostPlots = 4;

double finiteOrGap(double value) { return std::isfinite(value) ? value : NAN; }

class CurvePlots final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(CurvePlots)

 public:
  explicit CurvePlots(RunModel& model) : model_(model) {
    setObjectName("curvePlots");
    setAccessibleName(tr("Curves"));
    setToolTip(tr("Drag to pan, scroll to zoom, double-click to see everything."));
    setAutoAddPlottableToLegend(false);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    connect(this, &QCustomPlot::afterLayout, this, [this] { std::ranges::for_each(images_, &ImagePlot::suitRoom); });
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
    images_.clear();
    clearPlottables();
    plotLayout()->clear();
    plotLayout()->setRowSpacing(0);
    auto* margins = new QCPMarginGroup(this);
    for (const auto& frame : frames_) {
      const wire::FieldInfo& field = model_.recording().run().fields(frame->field());
      field.shape() == wire::FieldInfo::IMAGE ? addImage(field, frame) : addPlot(field, *frame, margins);
    }
    delete std::exchange(margins_, margins);
    applyPalette();
    replot(rpQueuedRefresh);
  }

  /// Side by side in a wide panel.
  void addImage(const wire::FieldInfo& field, const std::shared_ptr<const wire::FieldFrame>& frame) {
    auto* pane = new QCPLayoutGrid;
    const auto place = static_cast<int>(images_.size());
    width() > height() ? plotLayout()->addElement(0, place, pane) : plotLayout()->addElement(place, 0, pane);
    auto* rect = new QCPAxisRect(this);
    auto* bar = new QCPColorScale(this);
    pane->addElement(0, 0, rect);
    pane->addElement(1, 0, bar);
    const auto& series = model_.recording().frames().slices().at({frame->field(), 0});
    images_.emplace_back(*rect, *bar, field, frame, series.least, series.most);
    dressAxis(*bar->axis());
  }

  void resizeEvent(QResizeEvent* event) override {
    if (!images_.empty()) refresh();
    ThemedPlot::resizeEvent(event);
  }

  void addPlot(const wire::FieldInfo& field, const wire::FieldFrame& frame, QCPMarginGroup* margins) {
    auto* key = new QCPLegend;
    plotLayout()->addElement(plotLayout()->rowCount(), 0, key);
    plotLayout()->setRowStretchFactor(plotLayout()->rowCount() - 1, 0.001);
    key->setLayer("legend");
    dressLegend(*key);
    key->setMinimumSize(0, fontMetrics().height() + 2);

    auto* rect = new QCPAxisRect(this);
    plotLayout()->addElement(plotLayout()->rowCount(), 0, rect);
    rect->setMarginGroup(QCP::msLeft, margins);
    rect->setRangeDrag(Qt::Horizontal);
    rect->setRangeZoom(Qt::Horizontal);
    QCPAxis* across = rect->axis(QCPAxis::atBottom);
    QCPAxis* up = rect->axis(QCPAxis::atLeft);
    for (QCPAxis* axis : {across, up}) axis->grid()->setLayer("grid");
    across->setLabel(text(field.x_label()));
    up->setLabel(nameWithUnit(field.label(), field.unit()));

    const int points = frame.values_size() / field.series_size();
    for (int series = 0; series < field.series_size(); ++series) {
      QCPGraph* graph = addGraph(across, up);
      for (int i = 0; i < points; ++i)
        graph->addData(field.x_start() + i * field.x_step(), finiteOrGap(frame.values(series * points + i)));
      graph->setPen(QPen(colour(series % 2 == 0 ? QPalette::Link : QPalette::LinkVisited), 0));
      if (points <= 64) graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 5));
      const bool hasGaps = std::ranges::any_of(frame.values(), [](float value) { return !std::isfinite(value); });
      graph->setName(text(field.series(series)) + (hasGaps ? tr(", not all finite") : ""));
      graph->addToLegend(key);
    }
    across->rescale();
    up->rescale();
    up->scaleRange(1.1);
  }

  void mouseDoubleClickEvent(QMouseEvent*) override { refresh(); }

  RunModel& model_;
  Frames frames_;
  std::vector<ImagePlot> images_;
  QCPMarginGroup* margins_ = nullptr;
};

}  // namespace

QWidget* makeCurvePlots(RunModel& model) { return new CurvePlots(model); }

}  // namespace isobar::views
