#include "engine/mesh/partition.h"

#include <fmt/core.h>
#include <metis.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"
#include "engine/mesh/renumbering.h"

namespace isobar::engine {
namespace {

constexpr int kFewestCellsInPart = 12;

/// Gathers which items of one kind cross one rank's borders.
class Crossings {
 public:
  Crossings(std::vector<int> owners, int rank) : owners_(std::move(owners)), rank_(rank) {}

  int ownerOf(int item) const { return owners_[item]; }

  void need(int reader, int item) {
    if (reader == owners_[item]) return;
    if (reader == rank_) received_[owners_[item]].insert(item);
    if (owners_[item] == rank_) sent_[reader].insert(item);
  }

  /// Returns how many the rank owns.
  std::int64_t arrange(ItemPart& part) const {
    std::set<int> rim;
    for (const auto& [peer, items] : sent_) rim.insert(items.begin(), items.end());
    for (int item = 0; item < std::ssize(owners_); ++item) {
      if (owners_[item] == rank_ && !rim.contains(item)) part.numbers.push_back(item);
    }
    part.interior = std::ssize(part.numbers);
    part.numbers.insert(part.numbers.end(), rim.begin(), rim.end());
    const std::int64_t owned = std::ssize(part.numbers);
    for (const auto& [peer, items] : received_) part.numbers.insert(part.numbers.end(), items.begin(), items.end());

    const std::vector<int> places = part.places(owners_.size());
    std::map<int, Border> borders;
    for (const auto& [lists, side] : {std::pair{&sent_, &Border::sent}, {&received_, &Border::received}}) {
      for (const auto& [peer, items] : *lists) {
        borders[peer].peer = peer;
        for (const int item : items) (borders[peer].*side).push_back(places[item]);
      }
    }
    for (auto& [peer, border] : borders) part.borders.push_back(std::move(border));
    return owned;
  }

 private:
  std::vector<int> owners_;
  int rank_;
  std::map<int, std::set<int>> sent_;
  std::map<int, std::set<int>> received_;
};

template <class Item>
std::vector<int> ownersOf(const std::vector<Item>& items, const std::vector<int>& ofCells) {
  std::vector<int> owners(items.size());
  std::ranges::transform(items, owners.begin(), [&](const Item& item) { return ofCells[item.cells[0]]; });
  return owners;
}

template <class Item>
std::vector<Item> picked(const std::vector<Item>& items, const ItemPart& part) {
  std::vector<Item> kept(part.numbers.size());
  std::ranges::transform(part.numbers, kept.begin(), [&](int number) { return items[number]; });
  return kept;
}

}  // namespace

std::vector<int> ItemPart::places(std::size_t wholeCount) const {
  std::vector<int> all(wholeCount, -1);
  for (int item = 0; item < std::ssize(numbers); ++item) all[numbers[item]] = item;
  return all;
}

std::vector<int> partitionCells(const Mesh& mesh, int ranks) {
  auto cells = static_cast<idx_t>(mesh.cells.size());
  if (cells < kFewestCellsInPart * ranks)
    throw InputError(
        fmt::format("A mesh of {} cells can be shared by {} ranks at most.", cells, cells / kFewestCellsInPart));
  std::vector<idx_t> starts{0};
  std::vector<idx_t> neighbours;
  for (const MeshCell& cell : mesh.cells) {
    neighbours.insert(neighbours.end(), cell.neighbours.begin(), cell.neighbours.begin() + cell.sides);
    starts.push_back(static_cast<idx_t>(neighbours.size()));
  }
  std::vector<int> owners(cells);
  idx_t weights = 1;
  idx_t cut = 0;
  const SharedLibrary metis(kMetis);
  if (ranks > 1
      && ISOBAR_FIND(metis, METIS_PartGraphRecursive)(&cells, &weights, starts.data(), neighbours.data(), nullptr,
                                                      nullptr, nullptr, &ranks, nullptr, nullptr, nullptr, &cut,
                                                      owners.data())
             != METIS_OK)
    throw RunError("METIS could not partition the mesh.");
  return owners;
}

std::pair<Mesh, MeshPart> partOf(const Mesh& whole, const std::vector<int>& owners, int rank) {
  Crossings cells(owners, rank);
  Crossings edges(ownersOf(whole.edges, owners), rank);
  Crossings corners(ownersOf(whole.corners, owners), rank);
  for (int index = 0; index < std::ssize(whole.corners); ++index) {
    const MeshCorner& corner = whole.corners[index];
    for (const int cell : corner.cells) {
      corners.need(owners[cell], index);
      for (const int other : corner.cells) cells.need(owners[cell], other);
      for (const int edge : corner.edges) edges.need(owners[cell], edge);
    }
    for (const int edge : corner.edges) {
      for (const int other : whole.edges[edge].corners) corners.need(corners.ownerOf(index), other);
    }
  }
  MeshPart part;
  Mesh mesh{.owned = {cells.arrange(part.cells), edges.arrange(part.edges), corners.arrange(part.corners)},
            .whole = whole.whole};
  mesh.cells = picked(whole.cells, part.cells);
  mesh.edges = picked(whole.edges, part.edges);
  mesh.corners = picked(whole.corners, part.corners);
  const auto placesOf = [](const ItemPart& items, std::size_t count) {
    std::vector<int> places = items.places(count);
    std::ranges::replace(places, -1, 0);
    return places;
  };
  renameLinks(mesh, placesOf(part.cells, whole.cells.size()), placesOf(part.edges, whole.edges.size()),
              placesOf(part.corners, whole.corners.size()));
  return {std::move(mesh), std::move(part)};
}

std::vector<int> copiesOfCells(const Mesh& mesh, const std::vector<int>& owners) {
  std::vector<int> copies(owners.size());
  for (std::size_t cell = 0; cell < owners.size(); ++cell) {
    std::array<int, kMaxSides + 1> holders;
    holders.fill(owners[cell]);
    for (int side = 0; side < mesh.cells[cell].sides; ++side) holders[side] = owners[mesh.cells[cell].neighbours[side]];
    std::ranges::sort(holders);
    copies[cell] = static_cast<int>(std::unique(holders.begin(), holders.end()) - holders.begin()) - 1;
  }
  return copies;
}

}  // namespace isobar::engine
