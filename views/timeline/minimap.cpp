#include "views/timeline/minimap.h"

#include "profiler/trace/names.h"
#include "views/timeline/timeline_plot.h"

namespace isobar::views {
namespace {

class Minimap final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Minimap)

 public:
  Minimap(const RunModel& model, TimelinePlot& plot)
      : model_(model), plot_(plot), throttle_(1000, [this] { forget(); }) {
    setObjectName("minimap");
    setAccessibleName(tr("The whole trace"));
    setToolTip(
        tr("The whole trace: how much its GPUs (above) and its host (below) are doing. Click or drag to go there."));
    setFixedHeight(2 * fontMetrics().height() + 4);
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&plot, &TimelinePlot::moved, this, qOverload<>(&QWidget::update));
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if (changes & RunModel::Run) setVisible(model_.isTrace());
      if (model_.isTrace() && (changes & RunModel::Activity)) throttle_.request(changes & RunModel::Run);
    });
  }

 private:
  void forget() {
    picture_ = {};
    update();
  }

  QRect strip() const { return {plot_.axisRect()->left(), 2, std::max(1, plot_.axisRect()->width()), height() - 4}; }

  /// In each pixel: the time that the devices are in use, with a folded mark counted as full, and the host's events.
  std::array<std::vector<double>, 2> measure() const {
    const int width = strip().width();
    const auto originNs = std::llround(whole_.lower);
    const std::int64_t pixelNs = std::llround(whole_.size() / width) + 1;
    std::array<std::vector<double>, 2> use{std::vector<double>(width), std::vector<double>(width)};
    for (const profiler::Lane* lane : model_.recording().events().allLanes()) {
      for (const profiler::Slice& slice : lane->slices(INT64_MIN, INT64_MAX, pixelNs)) {
        const bool isDevice = profiler::isDeviceWork(model_.recording().totals().types()[slice.type].kind());
        const auto pixelOf = [&](std::int64_t ns) {
          return std::clamp<std::int64_t>((ns - originNs) / pixelNs, 0, width - 1);
        };
        if (!isDevice) use[1][pixelOf(slice.startNs)] += static_cast<double>(slice.count);
        for (auto x = pixelOf(slice.startNs); isDevice && x <= pixelOf(slice.endNs); ++x) {
          const std::int64_t fromNs = originNs + x * pixelNs;
          use[0][x] += static_cast<double>(
              std::max<std::int64_t>(1, std::min(slice.endNs, fromNs + pixelNs) - std::max(slice.startNs, fromNs)));
        }
      }
    }
    return use;
  }

  void redraw() {
    whole_ = plot_.wholeRun().value_or(QCPRange(0, 1));
    whole_ = {whole_.lower - 0.01 * whole_.size(), whole_.upper + 0.01 * whole_.size()};  // As the whole run is shown.
    picture_ = QPixmap(strip().size());
    picture_.fill(palette().color(QPalette::AlternateBase));
    QPainter painter(&picture_);
    const int half = picture_.height() / 2;
    const auto use = measure();
    for (const int side : {0, 1}) {
      const double most = std::ranges::max(use[side]);
      for (int x = 0; x < picture_.width(); ++x) {
        const int length = use[side][x] > 0 ? qCeil((half - 1) * std::sqrt(use[side][x] / most)) : 0;
        painter.fillRect(x, side == 0 ? half - length : half + 1, 1, length,
                         palette().color(side == 0 ? QPalette::Link : QPalette::PlaceholderText));
      }
    }
  }

  void paintEvent(QPaintEvent*) override {
    if (picture_.size() != strip().size()) redraw();
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    painter.drawPixmap(strip().topLeft(), picture_);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(QRect(18, 0, strip().left() - 20, height()), Qt::AlignVCenter, tr("Whole trace"));
    const auto pixelOf = [this](double ns) {
      return strip().left() + (strip().width() - 1) * std::clamp((ns - whole_.lower) / whole_.size(), 0.0, 1.0);
    };
    const QCPRange view = plot_.xAxis->range();
    painter.setPen(QPen(palette().color(QPalette::LinkVisited), 2));
    painter.drawRect(QRectF(QPointF(pixelOf(view.lower), 1), QPointF(pixelOf(view.upper), height() - 1)));
  }

  void changeEvent(QEvent*) override { forget(); }
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override {
    const double size = std::min(plot_.xAxis->range().size(), whole_.size() / 5);
    plot_.moveTo(whole_.lower + whole_.size() * (event->position().x() - strip().left()) / strip().width() - size / 2,
                 size);
  }

  const RunModel& model_;
  TimelinePlot& plot_;
  QCPRange whole_{0, 1};
  QPixmap picture_;
  Throttle throttle_;
};

}  // namespace

QWidget* makeMinimap(const RunModel& model, TimelinePlot& plot) { return new Minimap(model, plot); }

}  // namespace isobar::views
