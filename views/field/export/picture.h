#pragma once

#include <QFont>
#include <QImage>
#include <QPalette>

#include "views/field/sheet.h"

namespace isobar::views {

class Globe;

/// A scene as a finished picture of any size, with its title, time and colour bar. Text and lines grow with it.
/// It is drawn a tile at a time, so it is not bound by the graphics card's largest image, and the window stays alive.
class Picture {
 public:
  static constexpr int kLeastSide = 240;
  static constexpr int kMostSide = 32000;

  /// From the globe's present scene and viewpoint. Throws InputError if there is no memory for it.
  Picture(Globe& globe, SheetMaker& maker, QSize pixels, const QPalette& palette);

  /// Returns true once the picture is complete.
  bool drawNextTile();
  double progress() const { return static_cast<double>(drawn_) / static_cast<double>(tiles_.size()); }
  const QImage& image() const { return image_; }

 private:
  void paintWords();

  Globe& globe_;
  QPalette palette_;
  QFont font_;
  double density_;
  QImage image_;
  QRect map_;
  Sheet sheet_;
  std::vector<QRect> tiles_;
  std::size_t drawn_ = 0;
};

}  // namespace isobar::views
