#include "views/field/export/picture.h"

#include <QPainter>

#include "engine/core/error.h"
#include "views/field/annotations.h"
#include "views/field/colour_bar.h"
#include "views/field/globe.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

// Lengths are in the pixels of a picture of about 1000 by 600.
constexpr double kUsualArea = 600'000;
constexpr double kHeading = 52;
constexpr double kFooting = 54;
constexpr double kMargin = 14;
constexpr int kTileSide = 2048;

QFont sized(QFont font, int pixels, bool isBold = false) {
  font.setPixelSize(pixels);
  font.setBold(isBold);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

double densityFor(QSize pixels) {
  return std::min({std::sqrt(pixels.width() * static_cast<double>(pixels.height()) / kUsualArea),
                   pixels.height() / (3 * (kHeading + kFooting)), pixels.width() / 400.0});
}

}  // namespace

Picture::Picture(Globe& globe, SheetMaker& maker, QSize pixels, const QPalette& palette)
    : globe_(globe),
      palette_(palette),
      font_(sized(globe.font(), 13)),
      density_(densityFor(pixels)),
      image_(pixels, QImage::Format_RGB32),
      map_(QRect({}, pixels).adjusted(0, qRound(kHeading * density_), 0, -qRound(kFooting * density_))),
      sheet_(maker.layOut(
          globe.scene(),
          {globe.projection().viewpoint(), map_.width() / density_, map_.height() / density_, globe.scene().lift},
          density_, palette.color(QPalette::Base))) {
  if (image_.isNull()) throw refusalOf(QObject::tr("There is not enough memory for a picture of that size."));
  image_.fill(sheet_.background);
  for (int y = 0; y < map_.height(); y += kTileSide) {
    for (int x = 0; x < map_.width(); x += kTileSide)
      tiles_.push_back(QRect(x, y, kTileSide, kTileSide) & QRect({}, map_.size()));
  }
}

bool Picture::drawNextTile() {
  const QRect tile = tiles_[drawn_++];
  QPainter(&image_).drawImage(map_.topLeft() + tile.topLeft(), globe_.drawTile(sheet_, density_, tile));
  if (drawn_ == tiles_.size()) paintWords();
  return drawn_ == tiles_.size();
}

void Picture::paintWords() {
  const Scene& scene = sheet_.scene;
  const QSizeF size = QSizeF(image_.size()) / density_;
  QPainter painter(&image_);
  painter.scale(density_, density_);
  const auto write = [&](QRectF line, const QString& words) {
    painter.drawText(line, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(words, Qt::ElideRight, qRound(line.width())));
  };
  QRectF line(kMargin, 6, size.width() - 2 * kMargin, 24);
  QRectF moment;
  painter.setPen(palette_.color(QPalette::Text));
  painter.setFont(sized(font_, 16));
  painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, scene.moment, &moment);
  painter.setFont(sized(font_, 16, true));
  write(line.adjusted(0, 0, -moment.width() - kMargin, 0), scene.title);
  painter.setFont(font_);
  painter.setPen(palette_.color(QPalette::PlaceholderText));
  write(line.translated(0, 20), scene.source);

  const double barWidth = std::min(size.width(), 760.0);
  paintColourBar(painter, {(size.width() - barWidth) / 2, size.height() - kFooting + 4, barWidth, kFooting}, scene.key,
                 palette_);
  painter.translate(0, map_.top() / density_);
  painter.setClipRect(QRectF(0, 0, sheet_.projection.width(), sheet_.projection.height()));
  paintAnnotations(painter, sheet_, palette_);
}

}  // namespace isobar::views
