#pragma once

#include <QBuffer>
#include <QImage>

#include "engine/core/error.h"

namespace isobar::views {

inline QByteArray pngOf(const QImage& image) {
  QBuffer png;
  if (!image.save(&png, "PNG")) throw engine::RunError("The picture could not be encoded.");
  return png.data();
}

}  // namespace isobar::views
