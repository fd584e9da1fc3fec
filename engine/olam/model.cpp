#include "engine/olam/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/budgets.h"
#include "engine/olam/facts.h"
#include "engine/olam/initial_state.h"
#include "engine/olam/memory.h"
#include "engine/olam/mesh_tables.h"
#include "engine/olam/stepper.h"

namespace isobar::engine::olam {
namespace {

constexpr std::size_t kStepsInALog = Fault::kMaxStages / kStages / 4;

struct PlacedFault {
  unsigned long long key = Fault::kNone;
  Vector3 place;
};

Resolution resolutionOf(const ModelOptions& options, Packing packing, double stepSeconds) {
  return {VerticalGrid(options.levels, options.setup.lid, options.setup.isStretched), packing.stride, stepSeconds};
}

template <class Real>
class Model final : public Workload {
 public:
  /// `whole` is given only where the domain is a part.
  Model(Executor& executor, const ModelOptions& options, Packing packing, Domain domain, const Mesh* whole,
        WorkloadFacts facts)
      : executor_(executor),
        setup_(options.setup),
        features_(setup_.features()),
        method_(options.method),
        domain_(std::move(domain)),
        stableStep_(stableStepSeconds(setup_, (whole ? *whole : mesh_).shortestDistance() * setup_.planet.radius)),
        resolution_(resolutionOf(options, packing, facts.stepSeconds)),
        layout_(mesh_.counts(), packing.stride, features_),
        fields_(fieldsOf(setup_)),
        facts_(std::move(facts)),
        stepper_(executor, domain_, options.levels, packing, features_, method_),
        tables_(executor, mesh_, setup_, resolution_, whole ? groundOf(setup_, *whole) : ground_, whole,
                whole ? domain_.part() : MeshPart()),
        state_(executor.upload(initialState<Real>(mesh_, setup_, resolution_, ground_))),
        stageState_(executor.allocate(sizeof(Real) * layout_.dynamicValues())),
        work_(executor.allocate(sizeof(Real) * layout_.workValues())),
        scratch_(executor.allocate(sizeof(Real) * layout_.scratchValues(method_, executor.isGpu()))),
        faults_(executor.upload(std::vector<FaultLog>(1))),
        view_(makeView()) {
    if (!executor.ranks()) joinRanks();
    if (method_.livesOnHost) home_ = executor.download(state_.data(), state_.bytes());
  }

  void joinRanks() override {
    const std::vector<double> masses = domain_.ofAllCells(tables_.referenceMasses());
    referenceMass_ = std::accumulate(masses.begin(), masses.end(), 0.0);
    initialBudgets_ = budgets(kVapour, waterKinds());
    for (int tracer = waterKinds(); tracer < features_.tracers; ++tracer)
      initialTracerMasses_.push_back(budgets(tracer, 1).tracerMass);
  }

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {home_.empty() ? state_.data() : home_.data(), state_.bytes()}; }

  std::vector<Output> outputs() override {
    return {{"the state", {.actual = state_.data(), .bytes = state_.bytes()}, sizeof(Real)}};
  }

  void step(std::int64_t number) override {
    if (uncheckedSteps_.size() == kStepsInALog) check();
    fetchFromHost();
    const auto launches = [this] {
      stepper_.step(view_, layout_.dynamicsIn(stageState_.data<Real>()), resolution_.stepSeconds);
    };
    method_.usesGraph && !executor_.ranks() ? executor_.launchTogether(launches) : launches();
    if (!home_.empty()) executor_.copy(home_.data(), state_.data(), home_.size());
    uncheckedSteps_.push_back(number);
  }

  void check() override {
    const std::vector<std::int64_t> steps = std::exchange(uncheckedSteps_, {});
    const FaultLog log = executor_.download(view_.faults, 1).front();
    const FaultLog fresh;
    if (log.first != Fault::kNone || log.stepsBegun >= kStepsInALog) executor_.copy(view_.faults, &fresh, sizeof fresh);
    const auto [key, place] = earliestOfRanks(log.first);
    if (key == Fault::kNone) return;
    const Fault fault = Fault::fromKey(key);
    const bool isWater = setup_.isShallowWater();
    throw BlowUpError(fmt::format(
        "The run went non-finite at step {}: {} stopped being a positive number at {}{}; try a time step of {:g} s.",
        steps[steps.size() - 1 - std::min<std::size_t>(log.stepsBegun - fault.stage / kStages, steps.size() - 1)],
        isWater                             ? "the depth"
        : fault.variable == Fault::kDensity ? "density"
                                            : "potential temperature",
        placeText(latitudeOf(place), longitudeOf(place)),
        isWater ? ""
                : fmt::format(", level {} ({:.1f} km)", fault.level + 1, resolution_.grid.centre(fault.level) / 1000),
        resolution_.stepSeconds > stableStep_ ? stableStep_ : resolution_.stepSeconds / 2));
  }

  std::vector<Metric> metrics() override {
    const Budgets now = budgets(kVapour, waterKinds());
    return domain_.isFirst() ? metricsOf(setup_, *facts_.mesh, referenceMass_, initialBudgets_, now)
                             : std::vector<Metric>();
  }

  std::vector<float> sample(int field, int level) override { return slices(field, level, 1); }
  std::vector<float> sampleVolume(int field) override {
    return slices(field, 0, static_cast<int>(facts_.levelCount(field)));
  }
  Deferred sampleVolumeLater(int field) override {
    if (cellPlaces()) return Workload::sampleVolumeLater(field);
    computeSlices(field, 0, static_cast<int>(facts_.levelCount(field)));
    return executor_.downloadLater(work_.data<float>(), facts_.levelCount(field) * mesh_.owned.cells);
  }
  float sampleAt(int field, int level, std::int64_t place) override {
    computeSlices(field, level, 1);
    return executor_.download(work_.data<float>() + (cellPlaces() ? (*cellPlaces())[place] : place), 1).front();
  }

  std::vector<Metric> finalMetrics() override {
    std::vector<Metric> all;
    for (std::size_t own = 0; own < setup_.tracerNames.size(); ++own) {
      const std::string& name = setup_.tracerNames[own];
      const double mass = budgets(waterKinds() + static_cast<int>(own), 1).tracerMass;
      all.push_back(
          {"tracer_" + name + "_drift", "Drift of tracer " + name, "", drift(mass, initialTracerMasses_[own])});
    }
    if (!setup_.isSteady) return all;
    const std::vector<Real> block =
        executor_.download(reinterpret_cast<Real*>(state().data()), layout_.dynamicValues());
    const State<const Real> held = layout_.dynamicsIn(block.data());
    const std::vector<Squares> squares = setup_.isShallowWater()
                                             ? domain_.ofAllCells(depthError(mesh_, setup_, resolution_, held))
                                             : domain_.ofAllEdges(windError(mesh_, setup_, resolution_, held));
    all.push_back({"l2_error",
                   setup_.isShallowWater() ? "Relative L2 error of the depth" : "Relative L2 error of the wind", "",
                   relativeError(squares)});
    return all;
  }

 private:
  int waterKinds() const { return features_.isMoist ? kWaterKinds : 0; }

  StageView<Real> makeView() const {
    const Planet& planet = setup_.planet;
    StageView<Real> view{.mesh = tables_.view()};
    view.start = view.latest = view.next = layout_.in(state_.data<Real>());
    Real* unused = work_.data<Real>();
    const auto take = [&](std::size_t values) { return std::exchange(unused, unused + values); };
    view.carried = take(kCarriedColumns * layout_.cellValues);
    view.forces = take(kForceColumns * layout_.cellValues);
    view.damping = take(layout_.edgeValues);
    if (features_.isMoist || features_.isForced) view.heating = take(layout_.cellValues);
    if (features_.isMoist) view.water = take(layout_.cellValues);
    if (features_.isForced) view.drag = take(layout_.cellValues);
    view.divergence = view.carried;
    view.smoothedDivergence = view.carried + layout_.cellValues;
    view.smoothedVorticity = view.carried + 2 * layout_.cellValues;  // There are about two corners to a cell.
    view.smoothedOnce = view.carried + 7 * layout_.cellValues;
    view.output = view.carried;  // Between steps, it holds nothing.

    view.tau = resolution_.stepSeconds;
    view.gamma = setup_.gamma();
    view.twiceRotation = 2 * planet.rotation;
    view.scratch = scratch_.data<Real>();
    view.faults = faults_.data<FaultLog>();
    view.hasBed = features_.hasBed;
    view.gasConstant = planet.gasConstant;
    view.gravity = planet.gravity;
    view.standardPressure = planet.standardPressure;
    view.cellValues = layout_.cellValues;
    return view;
  }

  /// On rank 0, the first fault that any rank has found; elsewhere, none.
  PlacedFault earliestOfRanks(unsigned long long key) const {
    const PlacedFault own{key, key == Fault::kNone ? Vector3() : mesh_.cells[Fault::fromKey(key).cell].centre};
    Ranks* const ranks = executor_.ranks();
    if (!ranks) return own;
    const auto all = ranks->gatherRows<PlacedFault>({{ranks->rank()}}, {&own, 1}, 1, ranks->count());
    return all.empty() ? PlacedFault() : std::ranges::min(all, {}, &PlacedFault::key);
  }

  void fetchFromHost() {
    if (!home_.empty()) executor_.copy(state_.data(), home_.data(), home_.size());
  }

  /// Where each cell of the facts' mesh is kept; null if they are in that order.
  const std::vector<int>* cellPlaces() const { return facts_.stateArrays.front().places.get(); }

  Budgets budgets(int firstTracer, int tracers) {
    fetchFromHost();
    StageView<Real> view = view_;
    view.tracer = firstTracer;
    view.summedTracers = tracers;
    stepper_.launch(kSummary, view);
    const auto columns = domain_.ofAllCells(executor_.download(work_.data<ColumnSummary>(), mesh_.owned.cells));
    return columns.empty() ? Budgets() : Budgets(columns);
  }

  void computeSlices(int field, int firstLevel, int levels) {
    fetchFromHost();
    const int pressureLevel = firstLevel - resolution_.grid.levels();
    StageView<Real> view = view_;
    view.sampledField = static_cast<int>(fields_[field].field);
    view.tracer = fields_[field].tracer;
    view.sampledLevel = firstLevel;
    view.sampledLevels = levels;
    view.sampledPressure = pressureLevel < 0 ? 0 : 100 * facts_.pressureLevels.at(pressureLevel);
    stepper_.launch(kSample, view);
  }

  std::vector<float> slices(int field, int firstLevel, int levels) {
    computeSlices(field, firstLevel, levels);
    const std::size_t cells = mesh_.owned.cells;
    std::vector<float> kept = executor_.download(work_.data<float>(), levels * cells);
    if (!cellPlaces()) return kept;
    std::vector<float> values;
    for (auto level = kept.begin(); level != kept.end(); level += cells)
      std::ranges::copy(domain_.ofAllCells<float>({level, level + cells}), std::back_inserter(values));
    return values;
  }

  Executor& executor_;
  Case setup_;
  Features features_;
  Method method_;
  Domain domain_;
  const Mesh& mesh_ = domain_.mesh();
  Ground ground_ = groundOf(setup_, mesh_);
  double stableStep_;
  Resolution resolution_;
  StateLayout layout_;
  std::vector<ShownField> fields_;
  WorkloadFacts facts_;
  Stepper<Real> stepper_;
  MeshTables<Real> tables_;
  Buffer state_;
  Buffer stageState_;
  Buffer work_;
  Buffer scratch_;
  Buffer faults_;
  std::vector<std::byte> home_;  // The state, if it lives on the host.
  StageView<Real> view_;
  double referenceMass_ = 0;
  Budgets initialBudgets_;
  std::vector<double> initialTracerMasses_;
  std::vector<std::int64_t> uncheckedSteps_;
};

}  // namespace

double stableStepSeconds(const Case& setup, double shortestDistanceMetres) {
  // On coarse meshes rotation sets the limit, rather than sound.
  const double rotations = std::max(1.0, std::abs(setup.planet.rotation) / Planet().rotation);
  const double limit = std::min(1e-3 * setup.secondsPerKm * shortestDistanceMetres, 1800 / rotations);
  if (limit < 10) return 60 / std::ceil(60 / limit);
  constexpr int kSixHours = 21600;
  auto seconds = static_cast<int>(limit);
  while (kSixHours % seconds != 0) --seconds;
  return seconds;
}

template <class Real>
std::unique_ptr<Workload> makeModel(Executor& executor, const ModelOptions& options) {
  const Packing packing = choosePacking(executor.device(), options.levels, sizeof(Real), options.vectorBytes);
  requireMemory<Real>(executor, options, packing.stride);
  Mesh mesh = refinedMesh(options.nxp, options.setup.regions);
  const double stepSeconds =
      options.stepSeconds > 0 ? options.stepSeconds
                              : stableStepSeconds(options.setup, mesh.shortestDistance() * options.setup.planet.radius);
  WorkloadFacts facts = describeModel(options, resolutionOf(options, packing, stepSeconds), mesh, sizeof(Real));
  Ranks* const ranks = executor.ranks();
  Domain domain = ranks ? Domain(mesh, ranks, facts) : Domain(std::exchange(mesh, {}), options.method.isOrdered, facts);
  facts.traits = {nearNeighbours(domain.mesh())};
  return std::make_unique<Model<Real>>(executor, options, packing, std::move(domain), ranks ? &mesh : nullptr,
                                       std::move(facts));
}

template std::unique_ptr<Workload> makeModel<float>(Executor&, const ModelOptions&);
template std::unique_ptr<Workload> makeModel<double>(Executor&, const ModelOptions&);

}  // namespace isobar::engine::olam
