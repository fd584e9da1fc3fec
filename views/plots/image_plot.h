#pragma once

#include <memory>

#include "profiler/capture/stream.pb.h"

class QCPAxisRect;
class QCPColorMap;
class QCPColorScale;

namespace isobar::views {

/// A field that is an image, within a plot that owns what is drawn.
class ImagePlot {
 public:
  ImagePlot(QCPAxisRect& rect, QCPColorScale& bar, wire::FieldInfo field, std::shared_ptr<const wire::FieldFrame> frame,
            double least, double most);

  /// Call it after each layout. Elements stay square, and a spectrum's peaks survive being drawn small.
  void suitRoom();

 private:
  int rows() const { return frame_->values_size() / field_.columns(); }
  double rowStep() const { return field_.y_step() > 0 ? field_.y_step() : field_.x_step(); }
  bool isSpectrum() const { return field_.unit() == "dB"; }
  /// Each cell is the largest of so many elements each way.
  void fill(int across, int down);

  wire::FieldInfo field_;
  std::shared_ptr<const wire::FieldFrame> frame_;
  QCPColorMap* image_;
  std::pair<int, int> pooling_;
};

}  // namespace isobar::views
