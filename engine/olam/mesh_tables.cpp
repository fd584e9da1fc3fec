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
MeshTables<Real>::MeshTables(Executor& executor, const Mesh& mesh, const Case& setup, const Resolution& resolution,
                             const Ground& ground, const Mesh* whole, const MeshPart& part)
    : executor_(executor) {
  view_.levels = resolution.grid.levels();
  view_.stride = resolution.stride;
  while (view_.lowestDamped < view_.levels && resolution.grid.top(view_.lowestDamped) <= setup.spongeBase)
    ++view_.lowestDamped;
  const double radius = setup.planet.radius;
  const VerticalTables vertical = verticalTables(setup, resolution);
  view_.profiles =
      table<Real>(vertical.profiles.size(), 1, [&](int index, Real* value) { *value = vertical.profiles[index]; });
  const auto shaving =
      setup.features().isShaved ? std::make_unique<Shaving>(whole ? *whole : mesh, resolution.grid, ground) : nullptr;
  const ShapeNumbers shapes = addShapes(mesh, part, vertical, shaving.get(), radius);
  addFloors(mesh, part, ground, shaving.get());
  addCells(mesh, radius, shapes);
  addCorners(mesh, radius);
  addEdges(mesh, radius, resolution.stepSeconds, shapes);
}

template <class Real>
auto MeshTables<Real>::addShapes(const Mesh& mesh, const MeshPart& part, const VerticalTables& vertical,
                                 const Shaving* shaving, double radius) -> ShapeNumbers {
  const std::size_t stride = view_.stride;
  ShapeNumbers numbers{std::vector<int>(mesh.cells.size()), std::vector<int>(mesh.edges.size())};
  std::vector<std::vector<Shaving::OpenCell>> open(shaving ? mesh.cells.size() : 0);
#pragma omp parallel for schedule(dynamic, 1024) if (open.size() > 4096)
  for (std::size_t cell = 0; cell < open.size(); ++cell)
    open[cell] = shaving->openColumn(part.cells.wholeNumber(static_cast<int>(cell)));

  std::vector<Real> cellShapes(vertical.cellShapes.begin(), vertical.cellShapes.end());
  for (std::size_t cell = 0; cell < open.size(); ++cell) {
    if (open[cell].empty()) continue;
    numbers.ofCells[cell] = static_cast<int>(cellShapes.size() / stride);
    Real* const shape = &*cellShapes.insert(cellShapes.end(), vertical.cellShapes.begin(), vertical.cellShapes.end());
    for (std::size_t k = 0; k < open[cell].size(); ++k) {
      const auto [volume, top] = open[cell][k];
      // A closed level is like the padding: nothing flows into it, and what is divided by is 1.
      shape[kVolume * stride + k] = volume > 0 ? volume * vertical.cellShapes[kVolume * stride + k] : 1;
      shape[kInverseVolume * stride + k] = volume > 0 ? 1 / shape[kVolume * stride + k] : 0;
      shape[kTopArea * stride + k] *= top;
      if (top == 0) shape[kTopIsOpen * stride + k] = 0;
    }
  }
  view_.cellShapes = buffers_.emplace_back(executor_.upload(cellShapes)).template data<Real>();

  std::vector<Real> sideShapes(vertical.sideShapes.begin(), vertical.sideShapes.end());
  for (int edge = 0; shaving && edge < std::ssize(mesh.edges); ++edge) {
    const int number = part.edges.wholeNumber(edge);
    if (!shaving->isCut(number)) continue;
    numbers.ofEdges[edge] = static_cast<int>(sideShapes.size() / stride);
    for (int k = 0; k < view_.stride; ++k)
      sideShapes.push_back(k < view_.levels ? vertical.sideShapes[k] * shaving->openSide(number, k) : 0);
  }
  view_.sideShapes = buffers_.emplace_back(executor_.upload(sideShapes)).template data<Real>();

  for (int cell = 0; cell < mesh.owned.cells; ++cell) {
    const Real* const volumes = &cellShapes[(numbers.ofCells[cell] + kVolume) * stride];
    double column = 0;
    for (int k = shaving ? shaving->cellFloors[part.cells.wholeNumber(cell)] : 0; k < view_.levels; ++k)
      column += vertical.profiles[kDensity * stride + k] * volumes[k];
    referenceMasses_.push_back(column * mesh.cells[cell].area * radius * radius);
  }
  return numbers;
}

template <class Real>
void MeshTables<Real>::addFloors(const Mesh& mesh, const MeshPart& part, const Ground& ground, const Shaving* shaving) {
  const auto floorOf = [&](int edge) { return shaving ? shaving->edgeFloors[part.edges.wholeNumber(edge)] : 0; };
  const std::size_t cells = mesh.cells.size();
  view_.groundHeights =
      table<Real>(cells, 1, [&](int cell, Real* height) { *height = ground.onCells[part.cells.wholeNumber(cell)]; });
  view_.cellFloors = table<std::uint8_t>(cells, 1, [&](int cell, auto* floor) {
    *floor = shaving ? shaving->cellFloors[part.cells.wholeNumber(cell)] : 0;
  });
  view_.edgeFloors = table<std::uint8_t>(mesh.edges.size(), 1, [&](int edge, auto* floor) { *floor = floorOf(edge); });
  view_.cellSideFloors = table<std::uint8_t>(cells, kSideSlots, [&](int cell, auto* floors) {
    for (int side = 0; side < mesh.cells[cell].sides; ++side) floors[side] = floorOf(mesh.cells[cell].edges[side]);
  });
  view_.cornerSideFloors = table<std::uint8_t>(mesh.corners.size(), 3, [&](int corner, auto* floors) {
    for (int side = 0; side < 3; ++side) floors[side] = floorOf(mesh.corners[corner].edges[side]);
  });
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
void MeshTables<Real>::addCells(const Mesh& mesh, double radius, const ShapeNumbers& shapes) {
  const std::size_t cells = mesh.cells.size();
  view_.sideCounts = table<std::uint8_t>(cells, 1, [&](int cell, auto* count) { *count = mesh.cells[cell].sides; });
  view_.cells = table<CellEntry<Real>>(cells, 1, [&](int cell, auto* entry) {
    assign(entry->up, mesh.cells[cell].centre);
    entry->area = mesh.cells[cell].area * radius * radius;
    entry->inverseArea = 1 / entry->area;
    entry->shape = shapes.ofCells[cell];
  });
  view_.fluxSides = table<FluxSide<Real>>(cells, kSideSlots, [&](int cell, auto* slots) {
    const CellStencil own(mesh, cell);
    fillSides(mesh, cell, slots, [&](int, FluxSide<Real>& slot) {
      const MeshEdge& edge = mesh.edges[slot.edge];
      slot.shape = shapes.ofEdges[slot.edge];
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
  view_.outflows = table<Link<Real>>(cells, kSideSlots, [&](int index, auto* slots) {
    const MeshCell& cell = mesh.cells[index];
    for (int side = 0; side < kSideSlots; ++side) {
      const int edge = slots[side].neighbour = cell.edges[side < cell.sides ? side : 0];
      if (side < cell.sides)
        slots[side].weight = mesh.outwardSign(index, edge) * mesh.edges[edge].length / (cell.area * radius);
    }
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
void MeshTables<Real>::addEdges(const Mesh& mesh, double radius, double stepSeconds, const ShapeNumbers& shapes) {
  view_.edges = table<EdgeEntry<Real>>(mesh.edges.size(), 1, [&](int index, auto* entry) {
    const MeshEdge& edge = mesh.edges[index];
    for (int k = 0; k < 2; ++k) {
      entry->cells[k] = edge.cells[k];
      entry->shapes[k] = shapes.ofCells[edge.cells[k]];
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
double MeshTables<Real>::bytesFor(MeshCounts counts, int stride, bool isShaved) {
  constexpr double kSide =
      sizeof(FluxSide<Real>) + sizeof(GradientSide<Real>) + sizeof(WindSide<Real>) + 2 * sizeof(Link<Real>);
  const double shapes = isShaved ? 1.0 * sizeof(Real) * stride * (kCellShapeCount * counts.cells + counts.edges) : 0;
  const double floors = counts.cells * (1.0 + kSideSlots + sizeof(Real)) + counts.edges + 3.0 * counts.corners;
  return shapes + floors + counts.cells * (1 + sizeof(CellEntry<Real>) + kSideSlots * kSide)
         + counts.corners * (sizeof(CornerEntry<Real>) + 3.0 * sizeof(Link<Real>))
         + counts.edges * (1.0 * sizeof(EdgeEntry<Real>) + sizeof(DampingEdge<Real>));
}

template class MeshTables<float>;
template class MeshTables<double>;

}  // namespace isobar::engine::olam
