#include "views/field/mesh_parts.h"

#include "profiler/inspect/interpolator.h"

namespace isobar::views {
namespace {

constexpr std::uint32_t kSmallMeshCells = 12'000;

}  // namespace

MeshParts::MeshParts(std::shared_ptr<const wire::Mesh> mesh, Background& background, std::function<void()> ready)
    : mesh_(std::move(mesh)),
      tables_(MeshView::of(*mesh_)),
      region_(regionOf(tables_)),
      background_(background),
      ready_(std::move(ready)) {}

template <class Part, class Make>
std::shared_ptr<const Part> MeshParts::obtain(Slot<Part>& slot, Make make) {
  if (std::exchange(slot.isBegun, true)) return slot.part;
  if (tables_.cellCount() <= kSmallMeshCells) return slot.part = std::make_shared<const Part>(make());
  ++busy_;
  background_.run([self = shared_from_this(), &slot, make]() -> Background::Sequel {
    return [self, &slot, part = std::make_shared<const Part>(make())] {
      slot.part = part;
      --self->busy_;
      self->ready_();
    };
  });
  return nullptr;
}

std::shared_ptr<const Surface> MeshParts::surface(Shading shading) {
  return obtain(surfaces_[static_cast<int>(shading)], [this, shading] { return makeSurface(tables_, shading); });
}

std::shared_ptr<const Lines> MeshParts::edges() {
  return obtain(edges_, [this] { return edgesOf(tables_); });
}

std::shared_ptr<const profiler::Interpolator> MeshParts::interpolator() {
  return obtain(interpolator_, [this] { return profiler::Interpolator(*mesh_); });
}

Layer MeshParts::relief(const Layer& terrain) {
  const std::shared_ptr<const Surface> ground = smoothSurface(terrain.isOnCorners);
  if (!ground) return {};
  const auto light = obtain(relief_, [ground, terrain] { return reliefOf(*ground, terrain.values); });
  return light ? Layer{.owner = light, .values = *light, .surface = ground} : Layer();
}

}  // namespace isobar::views
