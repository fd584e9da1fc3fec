#pragma once

// What a kernel sees: plain pointers into device memory. Fields are [item][level] with the level fastest, and each
// column is padded to a whole number of packs. Padding levels are closed to flow and stay zero.

#include <cstddef>
#include <cstdint>

#include "engine/exec/pack.h"
#include "engine/olam/fault.h"

namespace isobar::engine::olam {

/// A cell's tables have this many entries. Those past its own sides name the cell itself and weigh nothing.
inline constexpr int kSideSlots = 7;

/// The number of a column within a field. In the width of its addresses, a CPU folds constant parts into its loads.
#ifdef __CUDACC__
using Index = int;
#else
using Index = std::ptrdiff_t;
#endif

/// The pack of levels that a thread is computing. `at(field, item)` reads them.
template <class P>
struct Levels {
  using Real = typename P::Real;

  int first;
  int stride;

  ISOBAR_HD std::size_t offset(Index item) const { return static_cast<std::size_t>(item) * stride + first; }
  ISOBAR_HD P operator()(const Real* field, Index item) const { return P::load(field + offset(item)); }
  ISOBAR_HD void store(Real* field, Index item, const P& value) const { value.store(field + offset(item)); }

  /// The values Steps levels higher (or lower, if negative), and zero beyond the column's ends.
  template <int Steps>
  ISOBAR_HD P shifted(const Real* field, Index item) const {
    const Real* here = field + offset(item);
    if constexpr (Steps == 0) {
      return P::load(here);
    } else if constexpr (Steps < 0) {
      return P::template window<P::kSize + Steps>(first > 0 ? P::load(here - P::kSize) : P(), P::load(here));
    } else {
      return P::template window<Steps>(P::load(here), first + P::kSize < stride ? P::load(here + P::kSize) : P());
    }
  }
  ISOBAR_HD P below(const Real* field, Index item) const { return shifted<-1>(field, item); }
  ISOBAR_HD P above(const Real* field, Index item) const { return shifted<1>(field, item); }
};

/// The columns of MeshView::profiles: what depends on the level alone. "Face" means the level's top.
enum Profile : int {
  kDensity,  // These three are the reference column.
  kHeat,
  kPressure,
  kFaceDensity,  // A face's density is this plus the two shares of the departures below and above it.
  kLowerShare,
  kUpperShare,
  kFloorDensity,  // The same three for the level's bottom.
  kFloorLowerShare,
  kFloorUpperShare,
  kInverseSpacing,
  kGravity,
  kInverseScale,
  kRisingFromBelow,  // A rising face value is q[k] plus these times (q[k] - q[k-1]) and (q[k+1] - q[k]).
  kRisingFromAbove,
  kSinkingFromBelow,  // A sinking one is q[k+1] plus these times (q[k+1] - q[k]) and (q[k+2] - q[k+1]).
  kSinkingFromAbove,
  kSponge,  // The rate of damping of vertical wind, times the step.
  kLidRamp,
  kMixingBelow,  // Rates of vertical mixing under the lid, times density.
  kMixingAbove,
  kLevelNumber,  // From 1; 0 in the padding.
  kHeight,
  kThickness,
  kGeopotential,
  kProfileCount
};

/// The columns of one cell shape in MeshView::cellShapes, for a unit of the cell's area.
enum CellShape : int { kVolume, kInverseVolume, kTopArea, kTopIsOpen, kCellShapeCount };

template <class Real>
struct alignas(16) CellEntry {
  Real up[3];
  Real area;
  Real inverseArea;
  int shape;  ///< The first of its columns in cellShapes.
};

/// A side as transport sees it. Offsets run from each cell's centre to the middle of the side, in its own plane.
template <class Real>
struct alignas(16) FluxSide {
  int neighbour;
  int edge;
  int shape;  ///< Its column in sideShapes.
  Real inwardLength;
  Real ownOffset[2];
  Real otherOffset[2];
};

template <class Real>
struct alignas(16) GradientSide {
  int neighbour;
  int corner;
  Real weight[2];
};

template <class Real>
struct alignas(8) WindSide {
  int neighbour;
  int edge;
  Real weight[3];  ///< Perot's weight times the edge's normal in the cell's plane.
};

/// One arm of a Laplacian. The weight includes the mean cell area, which keeps high powers within FP32's range.
template <class Real>
struct alignas(8) Link {
  int neighbour;
  Real weight;
};

template <class Real>
struct alignas(16) CornerEntry {
  int cells[3];
  int edges[3];
  Real circulation[3];  ///< Signed distance along each side of the triangle, over its area.
};

template <class Real>
struct alignas(16) EdgeEntry {
  int cells[2];
  int shapes[2];
  Real normal[3];
  Real inverseDistance;
  Real areas[2];
};

template <class Real>
struct alignas(16) DampingEdge {
  int cells[2];
  int corners[2];
  Real divergence;  ///< Each coefficient multiplies a difference across or along the edge.
  Real lidDivergence;
  Real vorticity;
};

template <class Real>
struct MeshView {
  int levels;
  int stride;
  int lowestDamped;  ///< The lid damps nothing beneath this level.
  const std::uint8_t* sideCounts;
  const CellEntry<Real>* cells;
  const FluxSide<Real>* fluxSides;
  const GradientSide<Real>* gradientSides;
  const WindSide<Real>* windSides;
  const Link<Real>* cellLinks;
  const Link<Real>* outflows;     ///< A cell's edges, with their outward lengths over its area.
  const Link<Real>* cornerLinks;  ///< Three a corner.
  const CornerEntry<Real>* corners;
  const EdgeEntry<Real>* edges;
  const DampingEdge<Real>* dampingEdges;
  const Real* profiles;
  /// Open volumes and areas. Every uncut cell shares one shape and every uncut side another, which therefore stay
  /// in cache; only cells and sides that terrain cuts need shapes of their own.
  const Real* cellShapes;
  const Real* sideShapes;  ///< Open area for a unit of the side's length.

  // A floor is the lowest level that terrain leaves open. Only the full core's steps read these.
  const Real* groundHeights;
  const std::uint8_t* cellFloors;
  const std::uint8_t* edgeFloors;
  const std::uint8_t* cellSideFloors;    ///< Of the edge in each of a cell's slots,
  const std::uint8_t* cornerSideFloors;  ///< and in each of a corner's three.

  /// For loops over kSideSlots: the first six need no test, so they unroll with their loads in flight together.
  ISOBAR_HD bool usesSlot(int cell, int slot) const { return slot < 6 || sideCounts[cell] > 6; }
};

/// The prognostic variables.
template <class Real>
struct State {
  Real* density;           ///< Departure from the reference column [kg m^-3].
  Real* heat;              ///< Density times potential temperature, likewise [K kg m^-3].
  Real* verticalMomentum;  ///< On each level's top face [kg m^-2 s^-1].
  Real* normalMomentum;    ///< On edges.
  Real* tracers;           ///< Mixing ratios, one whole field after another.
  Real* fallenRain;        ///< One value a cell [kg m^-2],
  Real* rainRate;          ///< and what the last step added, a second.
};

/// In moist air, the first tracers. Heat then holds theta (1 + r_v Rv/R), which leaves the equation of state as it is.
enum Water : int { kVapour, kCloud, kRain, kWaterKinds };

/// The scalars that the flow carries: three Earth-Cartesian wind components, then potential temperature.
inline constexpr int kCarried = 4;
inline constexpr int kTheta = 3;

// What a neighbour needs of a cell lies together, so that it is one run of memory and one address.

/// The columns of StageView::carried: for each cell, the scalars, then the two components of each one's gradient.
inline constexpr int kCarriedColumns = 3 * kCarried;
ISOBAR_HD Index valueOf(Index cell, int scalar) { return cell * kCarriedColumns + scalar; }
ISOBAR_HD Index slopeOf(Index cell, int scalar, int axis) {
  return cell * kCarriedColumns + kCarried + 2 * scalar + axis;
}

/// The columns of StageView::forces: for each cell, the force on all of it [N], then its pressure departure,
/// off-centred in time.
inline constexpr int kForceColumns = 4;
ISOBAR_HD Index forceOf(Index cell, int axis) { return cell * kForceColumns + axis; }
ISOBAR_HD Index pressureOf(Index cell) { return cell * kForceColumns + 3; }

/// `value` from the floor up, and `closed` beneath it.
template <class P, class Real>
ISOBAR_HD P aboveFloor(const MeshView<Real>& mesh, Levels<P> at, int floor, const P& value, const P& closed = P()) {
  return at.first >= floor ? value
                           : wherePositive(at(mesh.profiles, kLevelNumber) - static_cast<Real>(floor), value, closed);
}

/// The argument of every kernel of the model.
template <class Real>
struct StageView {
  MeshView<Real> mesh;
  int firstItem;  ///< This launch does the cells, edges or corners from here,
  int items;      ///< up to here.

  State<Real> start;   ///< At the start of the step.
  State<Real> latest;  ///< After the previous stage.
  State<Real> next;    ///< What this stage writes. It may be either of the others.

  Real* carried;
  Real* forces;
  Real* damping;  ///< Tendency of normal momentum.
  Real* scratch;  ///< The columns', where a variant keeps them in main memory.

  // The damping's intermediates borrow the memory of `carried`.
  Real* divergence;
  Real* smoothedDivergence;  ///< Its second Laplacian.
  Real* smoothedVorticity;
  Real* smoothedOnce;  ///< Either one, between its two Laplacians.
  const Real* source;  ///< What a Laplacian reads,
  Real* target;        ///< and what it, or the divergence or vorticity, writes.

  Real tau;  ///< The stage's length [s].
  Real gamma;
  Real twiceRotation;

  FaultLog* faults;
  unsigned stageNumber;  ///< Within the step.
  bool isBackward;       ///< Blocks are taken from the last, where the kernel before left its values in cache.

  // What the physics finds at the start of a step, and the full core then applies. Each is null where there is none.
  Real* heating;  ///< Rate of change of heat.
  Real* drag;     ///< Rate of decay of the wind [1/s].
  Real* water;    ///< Density of vapour, cloud and rain together.
  bool hasBed;    ///< Shallow water over ground that is not level.

  Real gasConstant;
  Real gravity;  ///< At sea level.
  Real standardPressure;
  std::size_t cellValues;  ///< The length of one field.
  int tracer;              ///< The one being moved, summed or sampled.

  // For the diagnostic kernels.
  int summedTracers;
  int sampledField;
  int sampledLevel;
  int sampledLevels;
  Real sampledPressure;  ///< In place of the levels, if it is above zero.
  void* output;

  ISOBAR_HD Real* tracerField(int index) const { return start.tracers + index * cellValues; }
  ISOBAR_HD bool isShallowWater() const { return mesh.levels == 1; }
};

}  // namespace isobar::engine::olam
