#include "engine/olam/domain.h"

#include "engine/mesh/renumbering.h"
#include "engine/olam/facts.h"

namespace isobar::engine::olam {

Domain::Domain(const Mesh& whole, Ranks* ranks, WorkloadFacts& facts) : ranks_(ranks) {
  std::vector<int> owners = partitionCells(whole, ranks->count());
  std::tie(mesh_, part_) = partOf(whole, owners, ranks->rank());
  notePlaces(facts, mesh_, part_);
  if (!isFirst()) {
    facts.mesh.reset();
    return;
  }
  facts.cellCopies = copiesOfCells(whole, owners);
  facts.cellRanks = std::move(owners);
}

Domain::Domain(Mesh whole, bool isOrdered, WorkloadFacts& facts) : mesh_(std::move(whole)) {
  if (!isOrdered) {
    Renumbering renumbering = numberAsBuilt(mesh_);
    part_.cells.numbers = ItemPart{std::move(renumbering.cells)}.places(mesh_.cells.size());
    part_.edges.numbers = ItemPart{std::move(renumbering.edges)}.places(mesh_.edges.size());
    notePlaces(facts, mesh_, part_);
  }
  part_.cells.interior = mesh_.owned.cells;
  part_.edges.interior = mesh_.owned.edges;
  part_.corners.interior = mesh_.owned.corners;
}

}  // namespace isobar::engine::olam
