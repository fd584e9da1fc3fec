#include "views/plots/image_plot.h"

#include "views/field/colour_scale.h"
#include "views/inspect/inspect_plot.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr double kLongestTrueShape = 4;
constexpr double kDecibelsShown = 100;  // Deeper troughs are rounding, and would take most of the colours.

}  // namespace

ImagePlot::ImagePlot(QCPAxisRect& rect, QCPColorScale& bar, wire::FieldInfo field,
                     std::shared_ptr<const wire::FieldFrame> frame, double least, double most)
    : field_(std::move(field)),
      frame_(std::move(frame)),
      image_(new QCPColorMap(rect.axis(QCPAxis::atBottom), rect.axis(QCPAxis::atLeft))) {
  bar.setType(QCPAxis::atBottom);
  bar.setBarWidth(10);
  bar.setMinimumMargins({40, 0, 20, 0});
  const bool isThinned = field_.x_step() > 1 || rowStep() > 1;
  const QString thinning =
      isSpectrum() ? InspectPlot::tr(", the peak of each %1 × %2") : InspectPlot::tr(", one element of each %1 × %2");
  bar.setLabel(nameWithUnit(field_.label(), field_.unit())
               + (isThinned ? thinning.arg(rowStep()).arg(field_.x_step()) : ""));
  image_->keyAxis()->setLabel(text(field_.x_label()));
  image_->valueAxis()->setLabel(field_.y_label().empty() ? InspectPlot::tr("Row") : text(field_.y_label()));
  image_->valueAxis()->setRangeReversed(true);

  const ColourScale scale{0, 1, 9};
  QCPColorGradient colours;
  for (int band = 0; band < scale.bands; ++band)
    colours.setColorStopAt(band / (scale.bands - 1.0), scale.colourOfBand(band));
  colours.setNanHandling(QCPColorGradient::nhTransparent);
  image_->setColorScale(&bar);
  image_->setGradient(colours);
  image_->setInterpolate(false);
  if (isSpectrum()) least = std::max(least, most - kDecibelsShown);
  image_->setDataRange(least < most ? QCPRange(least, most) : QCPRange(most - 1, most + 1));
  fill(1, 1);
  image_->keyAxis()->setRange(field_.x_start() - field_.x_step() / 2,
                              field_.x_start() + (field_.columns() - 0.5) * field_.x_step());
  image_->valueAxis()->setRange(field_.y_start() - rowStep() / 2, field_.y_start() + (rows() - 0.5) * rowStep());
  for (QCPAxis* axis : {image_->keyAxis(), image_->valueAxis()}) axis->scaleRange(1.02);  // The edges stay in sight.
}

void ImagePlot::fill(int across, int down) {
  if (std::exchange(pooling_, {across, down}) == std::pair(across, down)) return;
  // QCustomPlot places the middles of the first and last cells, so a single one is given twice.
  const auto layOut = [](int elements, int pooled, double start, double step) {
    const int cells = (elements - 1) / pooled + 1;
    const double first = start + (pooled - 1) * step / 2;
    return cells > 1 ? std::pair(cells, QCPRange(first, first + (cells - 1) * pooled * step))
                     : std::pair(2, QCPRange(first - pooled * step / 4, first + pooled * step / 4));
  };
  const auto [width, keys] = layOut(field_.columns(), across, field_.x_start(), field_.x_step());
  const auto [height, values] = layOut(rows(), down, field_.y_start(), rowStep());
  image_->data()->setSize(width, height);
  image_->data()->setRange(keys, values);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      double peak = NAN;
      for (int i = 0; i < across * down; ++i) {
        const int row = std::min(y * down + i / across, rows() - 1);
        peak = std::fmax(
            peak, frame_->values(row * field_.columns() + std::min(x * across + i % across, field_.columns() - 1)));
      }
      image_->data()->setCell(x, y, std::isfinite(peak) ? peak : NAN);
    }
  }
}

void ImagePlot::suitRoom() {
  QCPAxis* across = image_->keyAxis();
  QCPAxis* down = image_->valueAxis();
  const QSize room = across->axisRect()->size();
  if (room.isEmpty()) return;
  const double shape = field_.columns() * field_.x_step() / rows() / rowStep();
  if (std::max(shape, 1 / shape) <= kLongestTrueShape) {
    const bool isRoomWider = room.width() * down->range().size() > room.height() * across->range().size();
    isRoomWider ? across->setScaleRatio(down) : down->setScaleRatio(across);
  }
  const auto inTwoPixels = [](double elementsInView, int pixels, int elements) {
    return static_cast<int>(std::clamp<double>(std::ceil(2 * elementsInView / pixels - 0.5), 1, elements));
  };
  if (isSpectrum()) {
    fill(inTwoPixels(across->range().size() / field_.x_step(), room.width(), field_.columns()),
         inTwoPixels(down->range().size() / rowStep(), room.height(), rows()));
  }
}

}  // namespace isobar::views
