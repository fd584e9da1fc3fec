#pragma once

#include "engine/exec/executor.h"
#include "engine/mesh/partition.h"
#include "engine/olam/profiles.h"
#include "engine/olam/shaving.h"
#include "engine/olam/view.h"

namespace isobar::engine::olam {

/// Owns the device's copy of everything that a MeshView points to.
template <class Real>
class MeshTables {
 public:
  /// Where `mesh` is a `part` of `whole`, the ground is the whole's.
  MeshTables(Executor& executor, const Mesh& mesh, const Case& setup, const Resolution& resolution,
             const Ground& ground, const Mesh* whole = nullptr, const MeshPart& part = {});

  const MeshView<Real>& view() const { return view_; }
  /// The mass of the reference atmosphere in each owned column, over the volumes as the kernels have them [kg].
  const std::vector<double>& referenceMasses() const { return referenceMasses_; }

  static double bytesFor(MeshCounts counts, int stride, bool isShaved);

 private:
  template <class Entry, class Fill>
  const Entry* table(std::size_t items, int perItem, Fill fill);
  /// Which columns of the tables of shapes are each cell's and each edge's.
  struct ShapeNumbers {
    std::vector<int> ofCells;
    std::vector<int> ofEdges;
  };
  ShapeNumbers addShapes(const Mesh& mesh, const MeshPart& part, const VerticalTables& vertical, const Shaving* shaving,
                         double radius);
  void addFloors(const Mesh& mesh, const MeshPart& part, const Ground& ground, const Shaving* shaving);
  void addCells(const Mesh& mesh, double radius, const ShapeNumbers& shapes);
  void addCorners(const Mesh& mesh, double radius);
  void addEdges(const Mesh& mesh, double radius, double stepSeconds, const ShapeNumbers& shapes);

  Executor& executor_;
  std::vector<Buffer> buffers_;
  MeshView<Real> view_{};
  std::vector<double> referenceMasses_;
};

/// The area, on the unit sphere, that every Laplacian is multiplied by.
inline double meanCellArea(const Mesh& mesh) { return 4 * std::numbers::pi / static_cast<double>(mesh.whole.cells); }

}  // namespace isobar::engine::olam
