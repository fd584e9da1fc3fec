#pragma once

#include <QRect>
#include <memory>

namespace isobar::views {

struct Sheet;

/// Draws sheets with VTK, into whichever framebuffer is bound. The context must be current for all of its life.
///
/// Geometry goes to the graphics card once and is projected there. A frame is one buffer of values, which the vertex
/// shader reads by node, so it costs eight bytes a cell and none of VTK's colour mapping.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  /// Draws the part `tile`, in device pixels, of a sheet with `density` of them to a pixel.
  void draw(const Sheet& sheet, double density, QRect tile, int multisamples);

 private:
  struct Window;
  std::unique_ptr<Window> window_;
};

}  // namespace isobar::views
