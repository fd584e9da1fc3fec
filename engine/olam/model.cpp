#include "engine/olam/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/budgets.h"
#include "engine/olam/facts.h"
#include "engine/olam/fault.h"
#include "engine/olam/initial_state.h"
#include "engine/olam/kernel_set.h"
#include "engine/olam/memory.h"
#include "engine/olam/mesh_tables.h"

namespace isobar::engine::olam {
namespace {

constexpr int kStages = 3;

template <class Real>
class Model final : public Workload {
 public:
  Model(Executor& executor, const ModelOptions& options, Packing packing, Mesh mesh, const Ground& ground)
      : executor_(executor),
        setup_(options.setup),
        features_(setup_.features()),
        mesh_(std::move(mesh)),
        stableStep_(stableStepSeconds(setup_, mesh_.shortestDistance() * setup_.planet.radius)),
        resolution_{VerticalGrid(options.levels, setup_.lid, setup_.isStretched), packing.stride,
                    options.stepSeconds > 0 ? options.stepSeconds : stableStep_},
        layout_(mesh_.counts(), packing.stride, features_),
        fields_(fieldsOf(setup_)),
        facts_(describeModel(options, resolution_, mesh_, sizeof(Real))),
        kernels_(addKernels<Real>(executor, mesh_.owned, options.levels, packing, features_)),
        tables_(executor, mesh_, setup_, resolution_, ground),
        state_(executor.upload(initialState<Real>(mesh_, setup_, resolution_, ground))),
        stageState_(executor.allocate(sizeof(Real) * layout_.dynamicValues())),
        work_(executor.allocate(sizeof(Real) * layout_.workValues())),
        firstFault_(executor.upload(std::vector{Fault::kNone})),
        view_(makeView()),
        initialBudgets_(budgets(kVapour, waterKinds())) {
    for (int tracer = waterKinds(); tracer < features_.tracers; ++tracer)
      initialTracerMasses_.push_back(budgets(tracer, 1).tracerMass);
  }

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {state_.data(), state_.bytes()}; }

  std::vector<Output> outputs() override {
    return {{"the state", {.actual = state_.data(), .bytes = state_.bytes()}, sizeof(Real)}};
  }

  void step(std::int64_t number) override {
    if (kStages * (uncheckedSteps_.size() + 1) >= Fault::kMaxStages) check();
    StageView<Real> view = view_;
    for (const KernelId id : {kForcing, kRainfall, kMicrophysics}) launch(id, view);
    computeDamping(view);
    const State<Real> between = layout_.dynamicsIn(stageState_.data<Real>());
    for (int stage = 0; stage < kStages; ++stage) {
      view.tau = resolution_.stepSeconds / (kStages - stage);
      view.stageNumber = kStages * uncheckedSteps_.size() + stage;
      view.latest = stage == 0 ? view.start : between;
      view.next = stage == kStages - 1 ? view.start : between;
      for (const KernelId id : {kWinds, kGradients, kColumnSolve, kEdgeMomentum}) launch(id, view);
    }
    moveTracers(view);
    uncheckedSteps_.push_back(number);
  }

  void check() override {
    const std::vector<std::int64_t> steps = std::exchange(uncheckedSteps_, {});
    const unsigned long long key = executor_.download(view_.firstFault, 1).front();
    if (key == Fault::kNone) return;
    executor_.copy(view_.firstFault, &Fault::kNone, sizeof Fault::kNone);
    const Fault fault = Fault::fromKey(key);
    const Vector3 place = mesh_.cells[fault.cell].centre;
    const bool isWater = setup_.isShallowWater();
    throw RunError(fmt::format(
        "The run went non-finite at step {}: {} stopped being a positive number at {}{}; try a time step of {:g} s.",
        steps[fault.stage / kStages],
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
    computeSlices(field, 0, static_cast<int>(facts_.levelCount(field)));
    return executor_.downloadLater(work_.data<float>(), facts_.levelCount(field) * mesh_.owned.cells);
  }
  float sampleAt(int field, int level, std::int64_t place) override {
    computeSlices(field, level, 1);
    return executor_.download(work_.data<float>() + place, 1).front();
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
    const std::vector<Real> block = executor_.download(state_.data<Real>(), layout_.dynamicValues());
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
    view.firstFault = firstFault_.data<unsigned long long>();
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

  Budgets budgets(int firstTracer, int tracers) {
    StageView<Real> view = view_;
    view.tracer = firstTracer;
    view.summedTracers = tracers;
    launch(kSummary, view);
    return Budgets(executor_.download(work_.data<ColumnSummary>(), mesh_.owned.cells));
  }

  void computeSlices(int field, int firstLevel, int levels) {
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
    return executor_.download(work_.data<float>(), levels * mesh_.owned.cells);
  }

  Executor& executor_;
  Case setup_;
  Features features_;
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
  Buffer firstFault_;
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
  const Ground ground = groundOf(options.setup, mesh);
  return std::make_unique<Model<Real>>(executor, options, packing, std::move(mesh), ground);
}

template std::unique_ptr<Workload> makeModel<float>(Executor&, const ModelOptions&);
template std::unique_ptr<Workload> makeModel<double>(Executor&, const ModelOptions&);

}  // namespace isobar::engine::olam
