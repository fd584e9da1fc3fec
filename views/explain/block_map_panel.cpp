#include <QCoreApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "views/explain/explain_panels.h"
#include "views/field/colour_scale.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr std::uint32_t kMostMultiprocessors = 1024;

/// A band for each multiprocessor, split into a row for each block that it holds at once; time runs to the right.
class BlockChart final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(BlockChart)

 public:
  BlockChart() {
    setObjectName("blockChart");
    setAccessibleName(tr("Blocks on multiprocessors over time"));
  }

  /// Returns the share of the launch's time in which the GPU holds under half the blocks that it does at its fullest.
  double setMap(const wire::BlockMap* map, int units) {
    blocks_.clear();
    std::vector<std::vector<double>> slotEnds(std::clamp<int>(units, 1, kMostMultiprocessors));
    std::vector<std::pair<double, int>> changes;
    for (int index = 0; map && index < map->multiprocessor_size(); ++index) {
      const auto start = static_cast<double>(map->start_ns(index));
      blocks_.push_back({index, std::min(map->multiprocessor(index), kMostMultiprocessors - 1), 0, start,
                         start + static_cast<double>(map->duration_ns(index))});
      changes.insert(changes.end(), {{start, 1}, {blocks_.back().endNs, -1}});
    }
    std::ranges::stable_sort(blocks_, {}, &Block::startNs);
    slots_ = 1;
    for (Block& block : blocks_) {
      slotEnds.resize(std::max<std::size_t>(slotEnds.size(), block.unit + 1));
      std::vector<double>& ends = slotEnds[block.unit];
      block.slot = std::min<int>(
          std::ranges::find_if(ends, [&](double end) { return end <= block.startNs; }) - ends.begin(), 63);
      ends.resize(std::max<std::size_t>(ends.size(), block.slot + 1));
      ends[block.slot] = block.endNs;
      slots_ = std::max(slots_, block.slot + 1);
    }
    units_ = static_cast<int>(slotEnds.size());
    update();

    std::ranges::sort(changes);
    lengthNs_ = changes.empty() ? 0 : changes.back().first;
    int fullest = 0;
    for (int resident = 0; auto& [time, change] : changes) fullest = std::max(fullest, change = resident += change);
    double thinNs = 0;
    for (std::size_t i = 1; i < changes.size(); ++i)
      thinNs += 2 * changes[i - 1].second < fullest ? changes[i].first - changes[i - 1].first : 0;
    return lengthNs_ > 0 ? thinNs / lengthNs_ : 0;
  }

  double lengthNs() const { return lengthNs_; }

 private:
  struct Block {
    int index;
    std::uint32_t unit;
    int slot;
    double startNs, endNs;
  };

  QRectF area() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("SM 888") + 12, 6, -10, -fontMetrics().height() - 6);
  }

  QRectF boxOf(const Block& block) const {
    const QRectF plot = area();
    const double scale = plot.width() / std::max(lengthNs_, 1.0);
    const double row = plot.height() / (units_ * slots_);
    return {plot.left() + scale * block.startNs, plot.top() + row * (block.unit * slots_ + block.slot),
            std::max(1.0, scale * (block.endNs - block.startNs) - 1), std::max(row, 1.0)};
  }

  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (blocks_.empty()) return;
    constexpr int kBands = 64;
    const ColourScale scale{0, 1, kBands};
    for (const Block& block : blocks_)
      painter.fillRect(boxOf(block),
                       scale.colourOfBand(static_cast<int>(std::int64_t{kBands} * block.index / std::ssize(blocks_))));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    const QRectF plot = area();
    const QRectF left(0, plot.top(), plot.left() - 6, plot.height());
    painter.drawText(left, Qt::AlignRight | Qt::AlignTop, tr("SM 0"));
    painter.drawText(left, Qt::AlignRight | Qt::AlignBottom, tr("SM %1").arg(units_ - 1));
    const QRectF below(plot.left(), plot.bottom() + 3, plot.width(), fontMetrics().height());
    painter.drawText(below, Qt::AlignLeft, "0");
    painter.drawText(below, Qt::AlignHCenter, tr("Colour: first block to last"));
    painter.drawText(below, Qt::AlignRight, durationLabel(lengthNs_));
  }

  bool event(QEvent* event) override {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                    [&](const Block& block) { return boxOf(block).contains(help->pos()); });
    QToolTip::showText(help->globalPos(),
                       found == blocks_.rend()
                           ? QString()
                           : tr("Block %1 on SM %2: from %3, for %4")
                                 .arg(found->index)
                                 .arg(found->unit)
                                 .arg(durationLabel(found->startNs), durationLabel(found->endNs - found->startNs)),
                       this);
    return true;
  }

  std::vector<Block> blocks_;
  int units_ = 1;
  int slots_ = 1;
  double lengthNs_ = 0;
};

class BlockMapPanel final : public MeasuredPanel {
  Q_DECLARE_TR_FUNCTIONS(BlockMapPanel)

 public:
  explicit BlockMapPanel(RunModel& model) : MeasuredPanel(model, "blockMap") { setContent(chart_); }

 private:
  bool hasResult(const wire::KernelInfo& kernel) const override {
    const wire::BlockMap* map = model_.recording().findings().blockMap(kernel.name());
    return map && profiler::sameShape(map->shape(), kernel.current().shape());
  }
  void measure(const wire::KernelInfo&) override { model_.requestBlockMap(); }

  QString refresh(const wire::KernelInfo* kernel) override {
    const wire::BlockMap* map = kernel ? model_.recording().findings().blockMap(kernel->name()) : nullptr;
    const double thin = chart_->setMap(map, model_.recording().run().device().units());
    if (!map) return tr("Measure runs one instrumented launch. It needs no permission.");
    return tr("%1 %2, instrumented: %3 blocks in %4; under half full for %5 of it.")
        .arg(text(map->kernel()), shapeLabel(map->shape()), QString::number(map->multiprocessor_size()),
             durationLabel(chart_->lengthNs()), percentLabel(thin));
  }

  BlockChart* chart_ = new BlockChart;
};

}  // namespace

QWidget* makeBlockMapPanel(RunModel& model) { return new BlockMapPanel(model); }

}  // namespace isobar::views
