#pragma once

#include "engine/exec/ranks.h"
#include "engine/mesh/partition.h"
#include "engine/workload/workload.h"

namespace isobar::engine::olam {

/// The cells, edges and corners that this process computes, in its own order.
class Domain {
 public:
  /// The whole mesh, or one rank's part of it. The facts are told where the state's items lie, and who has them.
  Domain(const Mesh& whole, Ranks* ranks, WorkloadFacts& facts);
  /// The whole mesh, in its order or as it was built.
  Domain(Mesh whole, bool isOrdered, WorkloadFacts& facts);

  const Mesh& mesh() const { return mesh_; }
  const MeshPart& part() const { return part_; }
  /// Only rank 0 has results.
  bool isFirst() const { return !ranks_ || ranks_->rank() == 0; }

  /// From a value for each owned item to one for each of the whole mesh's, in the order of the facts.
  template <class T>
  std::vector<T> ofAllCells(std::vector<T> own) const {
    return ofAll(std::move(own), part_.cells, mesh_.whole.cells);
  }
  template <class T>
  std::vector<T> ofAllEdges(std::vector<T> own) const {
    return ofAll(std::move(own), part_.edges, mesh_.whole.edges);
  }

 private:
  template <class T>
  std::vector<T> ofAll(std::vector<T> own, const ItemPart& items, std::size_t count) const {
    if (ranks_) return ranks_->gatherRows<T>({items.numbers.data(), own.size()}, own, 1, count);
    if (items.numbers.empty()) return own;
    std::vector<T> all(count);
    for (std::size_t item = 0; item < count; ++item) all[items.numbers[item]] = own[item];
    return all;
  }

  Ranks* ranks_ = nullptr;
  Mesh mesh_;
  MeshPart part_;
};

}  // namespace isobar::engine::olam
