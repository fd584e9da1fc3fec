#pragma once

#include <QImage>
#include <QPainter>
#include <unordered_map>

#include "profiler/trace/recording.h"

namespace isobar::views {

QColor eventColour(const profiler::Recording& recording, const wire::EventType& type);

/// Each type's colour and name, worked out once: a picture of a large trace has tens of thousands of marks, and setting
/// their names afresh would take most of its time.
class EventStyles {
 public:
  /// Forgets everything if the kernels, the font or the scale have changed.
  void suit(const profiler::Recording& recording, const QFont& font, double pixelRatio);

  QRgb colour(std::uint32_t type) {
    return type < colours_.size() && colours_[type] != 0 ? colours_[type] : findColour(type);
  }
  /// On one line, at the left of a box, and shortened to fit it.
  void drawName(QPainter& painter, std::uint32_t type, const QRectF& box);

 private:
  struct Name {
    QImage picture;
    std::vector<double> edges;  // Where each letter ends.
  };

  QRgb findColour(std::uint32_t type);
  Name set(const QString& words) const;

  const profiler::Recording* recording_ = nullptr;
  std::size_t kernels_ = 0;
  QFont font_;
  double pixelRatio_ = 0;
  std::vector<QRgb> colours_;
  std::unordered_map<std::string, Name> names_;
  Name ellipsis_;
};

}  // namespace isobar::views
