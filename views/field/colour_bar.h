#pragma once

#include <QWidget>
#include <optional>

#include "views/field/scene.h"

namespace isobar::views {

int colourBarHeight(const QFontMetrics& metrics);
void paintColourBar(QPainter& painter, QRectF area, const ColourKey& key, const QPalette& palette);

class ColourBar final : public QWidget {
 public:
  ColourBar();

  /// With no key it is blank.
  void setKey(const std::optional<ColourKey>& key);

  QSize sizeHint() const override { return {1, colourBarHeight(fontMetrics())}; }

 private:
  void paintEvent(QPaintEvent* event) override;

  std::optional<ColourKey> key_;
};

}  // namespace isobar::views
