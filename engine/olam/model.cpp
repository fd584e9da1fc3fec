#include "engine/olam/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/budgets.h"
#include "engine/olam/facts.h"
#include "engine/olam/initial_state.h"
#include "engine/olam/kernel_set.h"
#include "engine/olam/memory.h"
#include "engine/olam/mesh_tables.h"

namespace isobar::engine::olam {
namespace {

constexpr std::size_t kStepsInALog = Fault::kMaxStages / kStages / 4;

Resolution resolutionOf(const ModelOptions& options, Packing packing, double stepSeconds) {
  return {VerticalGrid(options.levels, options.setup.lid, options.setup.isStretched), packing.stride, stepSeconds};
}

template <class Real>
class Model final : public Workload {
 public:
  Model(Executor& executor, const ModelOptions& options, Packing packing, Mesh mesh, const Ground& ground,
        WorkloadFacts facts)
      : executor_(executor),
        setup_(options.setup),
        features_(setup_.features()),
        method_(options.method),
        mesh_(std::move(mesh)),
        stableStep_(stableStepSeconds(setup_, mesh_.shortestDistance() * setup_.planet.radius)),
        resolution_(resolutionOf(options, packing, facts.stepSeconds)),
        layout_(mesh_.counts(), packing.stride, features_),
        fields_(fieldsOf(setup_)),
        facts_(std::move(facts)),
        kernels_(addKernels<Real>(executor, mesh_.owned, options.levels, packing, features_, method_)),
        tables_(executor, mesh_, setup_, resolution_, ground),
        state_(executor.upload(initialState<Real>(mesh_, setup_, resolution_, ground))),
        stageState_(executor.allocate(sizeof(Real) * layout_.dynamicValues())),
        work_(executor.allocate(sizeof(Real) * layout_.workValues())),
        scratch_(executor.allocate(sizeof(Real) * layout_.scratchValues(method_, executor.isGpu()))),
        faults_(executor.upload(std::vector<FaultLog>(1))),
        view_(makeView()),
        initialBudgets_(budgets(kVapour, waterKinds())) {
    for (int tracer = waterKinds(); tracer < features_.tracers; ++tracer)
      initialTracerMasses_.push_back(budgets(tracer, 1).tracerMass);
    if (method_.livesOnHost) home_ = executor.download(state_.data(), state_.bytes());
  }

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {home_.empty() ? state_.data() : home_.data(), state_.bytes()}; }

  std::vector<Output> outputs() override {
    return {{"the state", {.actual = state_.data(), .bytes = state_.bytes()}, sizeof(Real)}};
  }

  void step(std::int64_t number) override {
    if (uncheckedSteps_.size() == kStepsInALog) check();
    fetchFromHost();
    method_.usesGraph ? executor_.launchTogether([this] { launchStep(); }) : launchStep();
    if (!home_.empty()) executor_.copy(home_.data(), state_.data(), home_.size());
    uncheckedSteps_.push_back(number);
  }

  void check() override {
    const std::vector<std::int64_t> steps = std::exchange(uncheckedSteps_, {});
    const FaultLog log = executor_.download(view_.faults, 1).front();
    const FaultLog fresh;
    if (log.first != Fault::kNone || log.stepsBegun >= kStepsInALog) executor_.copy(view_.faults, &fresh, sizeof fresh);
    if (log.first == Fault::kNone) return;
    const Fault fault = Fault::fromKey(log.first);
    const Vector3 place = mesh_.cells[fault.cell].centre;
    const bool isWater = setup_.isShallowWater();
    throw RunError(fmt::format(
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
    return metricsOf(setup_, mesh_, tables_.referenceMass(), initialBudgets_, budgets(kVapour, waterKinds()));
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
    const auto error = setup_.isShallowWater() ? depthError<Real> : windError<Real>;
    all.push_back({"l2_error",
                   setup_.isShallowWater() ? "Relative L2 error of the depth" : "Relative L2 error of the wind", "",
                   error(mesh_, setup_, resolution_, layout_.dynamicsIn(block.data()))});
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
    view.smoothedVorticity = view.carried + 2 * layout_.cellValues;  // As long as two cell arrays.
    view.output = view.carried;                                      // Between steps, it holds nothing.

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

  /// Does nothing for a kernel that the case has no need of.
  void launch(KernelId id, StageView<Real>& view) {
    if (!kernels_[id]) return;
    view.items = static_cast<int>(kernels_[id]->spec.items);
    executor_.launch(*kernels_[id], &view);
    view.isBackward = !view.isBackward;
  }

  void launchStep() {
    StageView<Real> view = view_;
    for (const KernelId id : {kForcing, kRainfall, kMicrophysics}) launch(id, view);
    computeDamping(view);
    const State<Real> between = layout_.dynamicsIn(stageState_.data<Real>());
    for (int stage = 0; stage < kStages; ++stage) {
      view.tau = resolution_.stepSeconds / (kStages - stage);
      view.stageNumber = stage;
      view.latest = stage == 0 ? view.start : between;
      view.next = stage == kStages - 1 ? view.start : between;
      for (int id = kWinds; id <= kEdgeMomentum; ++id) launch(static_cast<KernelId>(id), view);
    }
    moveTracers(view);
  }

  void computeDamping(StageView<Real>& view) {
    const auto apply = [&](KernelId id, const Real* source, Real* target) {
      view.source = source;
      view.target = target;
      launch(id, view);
    };
    Real* const between = view.carried + 4 * layout_.cellValues;
    apply(kDivergence, nullptr, view.divergence);
    apply(kCellLaplacian, view.divergence, between);
    apply(kCellLaplacian, between, view.smoothedDivergence);
    apply(kVorticity, nullptr, view.smoothedVorticity);
    apply(kCornerLaplacian, view.smoothedVorticity, between);
    apply(kCornerLaplacian, between, view.smoothedVorticity);
    launch(kDamping, view);
  }

  /// `view` is the last stage's.
  void moveTracers(StageView<Real>& view) {
    for (int tracer = 0; tracer < features_.tracers; ++tracer) {
      view.tracer = tracer;
      for (const KernelId id : {kTracerProfile, kTracerLimits, kTracerUpdate}) launch(id, view);
    }
    launch(kFastColumns, view);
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
    launch(kSummary, view);
    return Budgets(executor_.download(work_.data<ColumnSummary>(), mesh_.owned.cells));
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
    launch(kSample, view);
  }

  std::vector<float> slices(int field, int firstLevel, int levels) {
    computeSlices(field, firstLevel, levels);
    const std::size_t cells = mesh_.owned.cells;
    std::vector<float> kept = executor_.download(work_.data<float>(), levels * cells);
    if (!cellPlaces()) return kept;
    std::vector<float> values(kept.size());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = kept[at - at % cells + (*cellPlaces())[at % cells]];
    return values;
  }

  Executor& executor_;
  Case setup_;
  Features features_;
  Method method_;
  Mesh mesh_;
  double stableStep_;
  Resolution resolution_;
  StateLayout layout_;
  std::vector<ShownField> fields_;
  WorkloadFacts facts_;
  std::array<const Kernel*, kKernelCount> kernels_;
  MeshTables<Real> tables_;
  Buffer state_;
  Buffer stageState_;
  Buffer work_;
  Buffer scratch_;
  Buffer faults_;
  std::vector<std::byte> home_;  // The state, if it lives on the host.
  StageView<Real> view_;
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
  if (!options.method.isOrdered) notePlaces(facts, numberAsBuilt(mesh));
  facts.traits = {nearNeighbours(mesh)};
  const Ground ground = groundOf(options.setup, mesh);
  return std::make_unique<Model<Real>>(executor, options, packing, std::move(mesh), ground, std::move(facts));
}

template std::unique_ptr<Workload> makeModel<float>(Executor&, const ModelOptions&);
template std::unique_ptr<Workload> makeModel<double>(Executor&, const ModelOptions&);

}  // namespace isobar::engine::olam
