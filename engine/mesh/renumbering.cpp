#include "engine/mesh/renumbering.h"

#include <span>

namespace isobar::engine {
namespace {

template <class Item>
void rearrange(std::vector<Item>& items, const std::vector<int>& numbers) {
  const std::vector<Item> before = items;
  for (std::size_t old = 0; old < before.size(); ++old) items[numbers[old]] = before[old];
}

void rename(std::span<int> items, const std::vector<int>& numbers) {
  for (int& item : items) item = numbers[item];
}

std::vector<int> numbersByFirstCell(const Mesh& mesh, std::array<int, kMaxSides> MeshCell::*list, std::size_t count) {
  std::vector<int> numbers(count, -1);
  int next = 0;
  for (const MeshCell& cell : mesh.cells) {
    for (const int item : std::span(cell.*list).first(cell.sides)) {
      if (numbers[item] < 0) numbers[item] = next++;
    }
  }
  return numbers;
}

}  // namespace

void renameLinks(Mesh& mesh, const std::vector<int>& cells, const std::vector<int>& edges,
                 const std::vector<int>& corners) {
  for (MeshCell& cell : mesh.cells) {
    rename(std::span(cell.neighbours).first(cell.sides), cells);
    rename(std::span(cell.edges).first(cell.sides), edges);
    rename(std::span(cell.corners).first(cell.sides), corners);
  }
  for (MeshEdge& edge : mesh.edges) {
    rename(edge.cells, cells);
    rename(edge.corners, corners);
  }
  for (MeshCorner& corner : mesh.corners) {
    rename(corner.cells, cells);
    rename(corner.edges, edges);
  }
}

Renumbering numberAsBuilt(Mesh& mesh) {
  std::vector<int> cells = mesh.builtAs;
  rearrange(mesh.cells, cells);
  rearrange(mesh.builtAs, cells);
  std::vector<int> edges = numbersByFirstCell(mesh, &MeshCell::edges, mesh.edges.size());
  const std::vector<int> corners = numbersByFirstCell(mesh, &MeshCell::corners, mesh.corners.size());
  rearrange(mesh.edges, edges);
  rearrange(mesh.corners, corners);
  renameLinks(mesh, cells, edges, corners);
  return {std::move(cells), std::move(edges)};
}

}  // namespace isobar::engine
