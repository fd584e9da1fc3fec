#include "engine/olam/mesh_tables.h"

#include <algorithm>

#include "engine/olam/stencil.h"

namespace isobar::engine::olam {
namespace {

static_assert(kSideSlots == kMaxSides);

// The damping's strengths: each is the f of (f A)^n / dt.
constexpr double kDivergenceDamping = 0.12;
constexpr double kVorticityDamping = 0.075;
constexpr double kLidDivergenceDamping = 0.15;

template <class Real>
void assign(Real (&to)[3], Vector3 from) {
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
}

template <class Real>
void assign(Real (&to)[2], Planar from, double scale) {
  to[0] = scale * from.x;
  to[1] = scale * from.y;
}

/// Calls fill(side, slot) for each side of a cell, after pointing all its slots at the cell itself.
template <class Entry, class Fill>
void fillSides(const Mesh& mesh, int index, Entry* slots, Fill fill) {
  const MeshCell& cell = mesh.cells[index];
  for (int side = 0; side < kSideSlots; ++side) {
    slots[side].neighbour = side < cell.sides ? cell.neighbours[side] : index;
    if constexpr (requires { slots->edge; }) slots[side].edge = cell.edges[side < cell.sides ? side : 0];
    if (side < cell.sides) fill(side, slots[side]);
  }
}

}  // namespace

template <class Real>
MeshTables<Real>::MeshTables(Executor& executor, const Mesh& mesh, const Case& setup, const Resolution& resolution)
    : executor_(executor) {
  view_.levels = resolution.grid.levels();
  view_.stride = resolution.stride;
  const double radius = setup.planet.radius;
  addCells(mesh, radius);
  addCorners(mesh, radius);
  addEdges(mesh, radius, resolution.stepSeconds);

  const VerticalTables vertical = verticalTables(setup, resolution);
  const auto rounded = [this](const std::vector<double>& values) {
    return table<Real>(values.size(), 1, [&](int index, Real* value) { *value = values[index]; });
  };
  view_.profiles = rounded(vertical.profiles);
  view_.cellShapes = rounded(vertical.cellShapes);
  view_.sideShapes = rounded(vertical.sideShapes);

  double area = 0;
  for (int cell = 0; cell < mesh.owned.cells; ++cell) area += mesh.cells[cell].area * radius * radius;
  for (int k = 0; k < view_.levels; ++k) {
    referenceMass_ +=
        area * vertical.profiles[kDensity * view_.stride + k] * vertical.cellShapes[kVolume * view_.stride + k];
  }
}

template <class Real>
template <class Entry, class Fill>
const Entry* MeshTables<Real>::table(std::size_t items, int perItem, Fill fill) {
  std::vector<Entry> entries(items * perItem);
#pragma omp parallel for if (items > 4096)
  for (std::size_t item = 0; item < items; ++item) fill(static_cast<int>(item), &entries[item * perItem]);
  return buffers_.emplace_back(executor_.upload(entries)).template data<Entry>();
}

template <class Real>
void MeshTables<Real>::addCells(const Mesh& mesh, double radius) {
  const std::size_t cells = mesh.cells.size();
  view_.sideCounts = table<std::uint8_t>(cells, 1, [&](int cell, auto* count) { *count = mesh.cells[cell].sides; });
  view_.cells = table<CellEntry<Real>>(cells, 1, [&](int cell, auto* entry) {
    assign(entry->up, mesh.cells[cell].centre);
    entry->area = mesh.cells[cell].area * radius * radius;
    entry->inverseArea = 1 / entry->area;
  });
  view_.fluxSides = table<FluxSide<Real>>(cells, kSideSlots, [&](int cell, auto* slots) {
    const CellStencil own(mesh, cell);
    fillSides(mesh, cell, slots, [&](int, FluxSide<Real>& slot) {
      const MeshEdge& edge = mesh.edges[slot.edge];
      slot.inwardLength = -mesh.outwardSign(cell, slot.edge) * edge.length * radius;
      assign(slot.ownOffset, own.project(edge.middle), radius);
      assign(slot.otherOffset, CellStencil(mesh, slot.neighbour).project(edge.middle), radius);
    });
  });
  view_.gradientSides = table<GradientSide<Real>>(cells, kSideSlots, [&](int cell, auto* slots) {
    const auto weights = CellStencil(mesh, cell).gradientWeights();
    fillSides(mesh, cell, slots, [&](int side, GradientSide<Real>& slot) {
      slot.corner = mesh.cells[cell].corners[side];
      assign(slot.weight, weights[side], 1 / radius);
    });
  });
  view_.windSides = table<WindSide<Real>>(cells, kSideSlots, [&](int cell, auto* slots) {
    const auto weights = CellStencil(mesh, cell).windWeights();
    fillSides(mesh, cell, slots, [&](int side, WindSide<Real>& slot) { assign(slot.weight, weights[side]); });
  });
  view_.cellLinks = table<Link<Real>>(cells, kSideSlots, [&](int cell, auto* slots) {
    fillSides(mesh, cell, slots, [&](int side, Link<Real>& slot) {
      const MeshEdge& edge = mesh.edges[mesh.cells[cell].edges[side]];
      slot.weight = edge.length / edge.distance * meanCellArea(mesh) / mesh.cells[cell].area;
    });
  });
}

template <class Real>
void MeshTables<Real>::addCorners(const Mesh& mesh, double radius) {
  view_.corners = table<CornerEntry<Real>>(mesh.corners.size(), 1, [&](int index, auto* entry) {
    const MeshCorner& corner = mesh.corners[index];
    for (int k = 0; k < 3; ++k) {
      const int edge = entry->edges[k] = corner.edges[k];
      entry->cells[k] = corner.cells[k];
      entry->circulation[k] =
          mesh.outwardSign(corner.cells[k], edge) * mesh.edges[edge].distance / (corner.area * radius);
    }
  });
  view_.cornerLinks = table<Link<Real>>(mesh.corners.size(), 3, [&](int index, auto* links) {
    for (int k = 0; k < 3; ++k) {
      const MeshEdge& edge = mesh.edges[mesh.corners[index].edges[k]];
      links[k].neighbour = edge.corners[edge.corners[0] == index ? 1 : 0];
      links[k].weight = edge.distance / edge.length * meanCellArea(mesh) / mesh.corners[index].area;
    }
  });
}

template <class Real>
void MeshTables<Real>::addEdges(const Mesh& mesh, double radius, double stepSeconds) {
  view_.edges = table<EdgeEntry<Real>>(mesh.edges.size(), 1, [&](int index, auto* entry) {
    const MeshEdge& edge = mesh.edges[index];
    for (int k = 0; k < 2; ++k) {
      entry->cells[k] = edge.cells[k];
      entry->areas[k] = mesh.cells[edge.cells[k]].area * radius * radius;
    }
    assign(entry->normal, edge.normal);
    entry->inverseDistance = 1 / (edge.distance * radius);
  });
  view_.dampingEdges = table<DampingEdge<Real>>(mesh.edges.size(), 1, [&](int index, auto* entry) {
    const MeshEdge& edge = mesh.edges[index];
    std::ranges::copy(edge.cells, entry->cells);
    std::ranges::copy(edge.corners, entry->corners);
    const double cellArea = std::min(mesh.cells[edge.cells[0]].area, mesh.cells[edge.cells[1]].area);
    const double cornerArea = std::min(mesh.corners[edge.corners[0]].area, mesh.corners[edge.corners[1]].area);
    const auto sixthOrder = [&](double area) { return area * std::pow(area / meanCellArea(mesh), 2); };
    entry->divergence = sixthOrder(kDivergenceDamping * cellArea) * radius / (edge.distance * stepSeconds);
    entry->vorticity = sixthOrder(kVorticityDamping * cornerArea) * radius / (edge.length * stepSeconds);
    entry->lidDivergence = kLidDivergenceDamping * cellArea * radius / (edge.distance * stepSeconds);
  });
}

template <class Real>
double MeshTables<Real>::bytesFor(MeshCounts counts) {
  constexpr double kSide =
      sizeof(FluxSide<Real>) + sizeof(GradientSide<Real>) + sizeof(WindSide<Real>) + sizeof(Link<Real>);
  return counts.cells * (1 + sizeof(CellEntry<Real>) + kSideSlots * kSide)
         + counts.corners * (sizeof(CornerEntry<Real>) + 3.0 * sizeof(Link<Real>))
         + counts.edges * (1.0 * sizeof(EdgeEntry<Real>) + sizeof(DampingEdge<Real>));
}

template class MeshTables<float>;
template class MeshTables<double>;

}  // namespace isobar::engine::olam
