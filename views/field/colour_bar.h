#pragma once

#include <QWidget>
#include <optional>

#include "views/field/colour_scale.h"

namespace isobar::views {

class ColourBar final : public QWidget {
 public:
  ColourBar();

  /// With no scale it is blank.
  void setScale(const std::optional<ColourScale>& scale, const QString& unit);

 private:
  void paintEvent(QPaintEvent* event) override;

  std::optional<ColourScale> scale_;
  QString unit_;
};

}  // namespace isobar::views
