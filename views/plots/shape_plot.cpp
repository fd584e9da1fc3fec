#include "views/model/labels.h"
#include "views/model/run_model.h"
#include "views/model/throttle.h"
#include "views/plots/plots.h"
#include "views/plots/themed_plot.h"

namespace isobar::views {
namespace {

class ShapePlot final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(ShapePlot)

 public:
  explicit ShapePlot(RunModel& model) : model_(model), throttle_(500, [this] { refresh(); }) {
    setObjectName("shapePlot");
    setAccessibleName(tr("Occupancy and time against block size"));
    setToolTip(tr("Click to try a size. Times appear for the sizes that have run."));
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, legend);
    plotLayout()->setRowStretchFactor(0, 0.001);
    plotLayout()->setRowSpacing(0);
    legend->setVisible(true);
    yAxis2->setRange(0, 104);
    yAxis2->setLabel(tr("Occupancy (%)"));
    auto quarters = QSharedPointer<QCPAxisTickerFixed>::create();
    quarters->setTickStep(25);
    yAxis2->setTicker(quarters);
    for (QCPItemPosition* end : {current_->start, current_->end}) end->setTypeY(QCPItemPosition::ptAxisRectRatio);
    for (QCPItemPosition* end : {tooLarge_->topLeft, tooLarge_->bottomRight})
      end->setTypeY(QCPItemPosition::ptAxisRectRatio);
    tooLarge_->setLayer("grid");
    tooLarge_->setPen(Qt::NoPen);
    applyPalette();
    connect(&model, &RunModel::changed, this, [this](int changes) {
      const bool isUrgent = (changes & (RunModel::Kernels | RunModel::Selection)) != 0;
      if (isUrgent || (changes & RunModel::Activity)) throttle_.request(isUrgent);
    });
    refresh();
  }

 private:
  void refresh() override {
    for (QCPGraph* graph : {theoretical_, achieved_, time_}) graph->data()->clear();
    const wire::KernelInfo* kernel = model_.selectedKernel();
    const bool hasStops = kernel && kernel->along_x_size() > 0;
    current_->setVisible(hasStops);
    tooLarge_->setVisible(hasStops);
    xAxis->setLabel(
        model_.isTrace() ? tr("Occupancy needs a kernel's registers and a known GPU, and this trace lacks one") : "");
    if (hasStops) plot(*kernel);
    dress();
    replot(rpQueuedRefresh);
  }

  void plot(const wire::KernelInfo& kernel) {
    const profiler::Recording& recording = model_.recording();
    double slowestNs = 0;
    int largestLegal = 0;
    for (const wire::ShapeOption& option : kernel.along_x()) {
      const double x = option.shape().x();
      if (option.refusal().empty()) largestLegal = option.shape().x();
      if (option.has_occupancy()) theoretical_->addData(x, 100 * option.occupancy());
      if (const auto* counters = recording.findings().counters(kernel.name(), option.shape()))
        achieved_->addData(x, 100 * counters->achieved_occupancy());
      if (const profiler::Tally tally = recording.launches(kernel.name(), option.shape()); tally.count > 0) {
        time_->addData(x, tally.typicalNs());
        // Blocks of less than a warp are so slow that they would flatten the rest.
        const bool setsScale = !model_.isGpu() || x * option.shape().y() >= 32 || x == kernel.current().shape().x();
        if (setsScale) slowestNs = std::max(slowestNs, tally.typicalNs());
      }
    }
    const bool inMilliseconds = slowestNs >= 1e6;
    const double unitNs = inMilliseconds ? 1e6 : 1e3;
    for (QCPGraphData& point : *time_->data()) point.value /= unitNs;
    // The time axis has four divisions, like the occupancy axis, so that one grid serves both.
    auto ticks = QSharedPointer<QCPAxisTickerFixed>::create();
    ticks->setTickStep(niceCeiling(std::max(slowestNs / unitNs, 1.0) / 3.8));
    yAxis->setTicker(ticks);
    yAxis->setRange(0, 4.16 * ticks->tickStep());
    yAxis->setLabel(inMilliseconds ? tr("Time (ms)") : tr("Time (µs)"));

    const wire::Shape& shape = kernel.current().shape();
    scaleSizes(kernel, largestLegal);
    current_->start->setCoords(shape.x(), 0);
    current_->end->setCoords(shape.x(), 1);
    const auto firstTooLarge =
        std::ranges::find_if(kernel.along_x(), [&](const auto& option) { return option.shape().x() > largestLegal; });
    tooLarge_->setVisible(firstTooLarge != kernel.along_x().end());
    if (!tooLarge_->visible()) return;
    tooLarge_->topLeft->setCoords((largestLegal + firstTooLarge->shape().x()) / 2.0, 0);
    tooLarge_->bottomRight->setCoords(xAxis->range().upper, 1);
  }

  void scaleSizes(const wire::KernelInfo& kernel, int largestLegal) {
    const QString name = briefKernelLabel(kernel.name());
    const double last = std::max(kernel.along_x().rbegin()->shape().x(), 1);
    auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    if (model_.isGpu()) {
      const int y = kernel.current().shape().y();
      const double reach = y == 1 ? last : std::clamp(1.25 * largestLegal, 8.0, std::max(last, 8.0));
      const int every = static_cast<int>(std::exp2(std::ceil(std::log2(reach / 8))));
      for (std::int64_t x = 0; x <= reach; x += std::max(every, 1)) ticks->addTick(x, QString::number(x));
      xAxis->setScaleType(QCPAxis::stLinear);
      xAxis->setRange(-0.02 * reach, 1.03 * reach);
      xAxis->setLabel(y == 1 ? tr("Threads in a block of %1").arg(name)
                             : tr("Block x of %1, at y = %2").arg(name, QString::number(y)));
    } else {
      for (std::int64_t x = 1; x <= last; x *= 4) ticks->addTick(x, QString::number(x));
      xAxis->setScaleType(QCPAxis::stLogarithmic);
      xAxis->setRange(0.7, 1.6 * last);
      xAxis->setLabel(tr("Tile size of %1 (%2)").arg(name, text(kernel.item_name())));
    }
    xAxis->setTicker(ticks);
  }

  void dress() {
    const QColor blue = colour(QPalette::Link);
    const QColor orange = colour(QPalette::LinkVisited);
    theoretical_->setPen(QPen(blue, 1.5));
    achieved_->setLineStyle(QCPGraph::lsNone);
    achieved_->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, blue, blue, 7));
    time_->setPen(QPen(orange, 1, Qt::DotLine));
    time_->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDiamond, orange, orange, 8));
    current_->setPen(QPen(colour(QPalette::Text), 1, Qt::DashLine));
    tooLarge_->setBrush(QBrush(colour(QPalette::Mid), Qt::BDiagPattern));

    const QString source = model_.isLive() ? tr("live") : tr("recorded");
    theoretical_->setName(tr("Theoretical (calculated)"));
    achieved_->setName(tr("Achieved (%1)").arg(source));
    time_->setName(model_.isGpu() ? tr("Time (%1)").arg(source)
                                  : tr("Time of a launch at each size tried (%1)").arg(source));
    legend->clearItems();
    for (QCPGraph* graph : {theoretical_, achieved_, time_}) {
      if ((model_.isGpu() || graph == time_) && !(model_.isTrace() && graph == achieved_)) graph->addToLegend();
    }
    yAxis2->setVisible(model_.isGpu());
  }

  void mousePressEvent(QMouseEvent* event) override {
    const wire::KernelInfo* kernel = model_.selectedKernel();
    if (!kernel || event->button() != Qt::LeftButton || !axisRect()->rect().contains(event->pos())) return;
    const auto nearest = std::ranges::min_element(kernel->along_x(), {}, [&](const wire::ShapeOption& option) {
      return std::abs(xAxis->coordToPixel(option.shape().x()) - event->position().x());
    });
    if (nearest == kernel->along_x().end()) return;
    model_.requestShape(nearest->shape());
    if (nearest->refusal().empty()) model_.requestMissingCounters();
  }

  RunModel& model_;
  QCPGraph* theoretical_ = addGraph(xAxis, yAxis2);
  QCPGraph* achieved_ = addGraph(xAxis, yAxis2);
  QCPGraph* time_ = addGraph(xAxis, yAxis);
  QCPItemLine* current_ = new QCPItemLine(this);
  QCPItemRect* tooLarge_ = new QCPItemRect(this);
  Throttle throttle_;
};

}  // namespace

QWidget* makeShapePlot(RunModel& model) { return new ShapePlot(model); }

}  // namespace isobar::views
