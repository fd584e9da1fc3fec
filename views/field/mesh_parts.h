#pragma once

#include "views/field/background.h"
#include "views/field/scene.h"

namespace isobar::views {

/// What is derived from one mesh. Each part is made when it is first asked for: at once for a small mesh, and
/// otherwise off the GUI thread, when it is null until `ready` has been called.
class MeshParts : public std::enable_shared_from_this<MeshParts> {
 public:
  MeshParts(std::shared_ptr<const wire::Mesh> mesh, Background& background, std::function<void()> ready);

  const std::shared_ptr<const wire::Mesh>& mesh() const { return mesh_; }
  const MeshView& tables() const { return tables_; }
  const std::optional<Region>& region() const { return region_; }
  bool isBusy() const { return busy_ > 0; }

  std::shared_ptr<const Surface> surface(Shading shading);
  std::shared_ptr<const Surface> smoothSurface(bool isOnCorners) {
    return surface(isOnCorners ? Shading::BetweenCorners : Shading::BetweenCells);
  }
  std::shared_ptr<const Lines> edges();
  std::shared_ptr<const profiler::Interpolator> interpolator();
  /// Of the first terrain that it is given.
  Layer relief(const Layer& terrain);

 private:
  template <class Part>
  struct Slot {
    std::shared_ptr<const Part> part;
    bool isBegun = false;
  };
  template <class Part, class Make>
  std::shared_ptr<const Part> obtain(Slot<Part>& slot, Make make);

  std::shared_ptr<const wire::Mesh> mesh_;
  MeshView tables_;
  std::optional<Region> region_;
  Background& background_;
  std::function<void()> ready_;
  int busy_ = 0;
  std::array<Slot<Surface>, 3> surfaces_;
  Slot<Lines> edges_;
  Slot<profiler::Interpolator> interpolator_;
  Slot<std::vector<float>> relief_;
};

}  // namespace isobar::views
