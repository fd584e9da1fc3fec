#include "engine/olam/model.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/diagnostics.h"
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
  Model(Executor& executor, const ModelOptions& options, Packing packing)
      : executor_(executor),
        setup_(options.setup),
        mesh_(std::make_shared<Mesh>(icosahedralMesh(options.nxp))),
        stableStep_(stableStepSeconds(mesh_->shortestDistance() * setup_.planet.radius)),
        resolution_{VerticalGrid(options.levels, setup_.lid), packing.stride,
                    options.stepSeconds > 0 ? options.stepSeconds : stableStep_},
        layout_(mesh_->counts(), packing.stride),
        facts_(describeModel(options, resolution_, mesh_, sizeof(Real))),
        kernels_(addKernels<Real>(executor, mesh_->owned, options.levels, packing)),
        tables_(executor, *mesh_, setup_, resolution_),
        state_(executor.upload(initialState<Real>(*mesh_, setup_, resolution_))),
        stageState_(executor.allocate(state_.bytes())),
        work_(executor.allocate(sizeof(Real) * workValues(mesh_->counts(), packing.stride))),
        output_(executor.allocate(sizeof(ColumnSummary) * mesh_->cells.size())),
        firstFault_(executor.upload(std::vector{Fault::kNone})),
        view_(makeView()),
        initialMassDeparture_(massDeparture(summaries())) {}

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {state_.data(), state_.bytes()}; }

  std::vector<Output> outputs() override {
    return {{"the state", {.actual = state_.data(), .bytes = state_.bytes()}, sizeof(Real)}};
  }

  void step(std::int64_t number) override {
    if (kStages * (uncheckedSteps_.size() + 1) >= Fault::kMaxStages) check();
    StageView<Real> view = view_;
    computeDamping(view);
    const State<Real> between = layout_.in(stageState_.data<Real>());
    for (int stage = 0; stage < kStages; ++stage) {
      view.tau = resolution_.stepSeconds / (kStages - stage);
      view.stageNumber = kStages * uncheckedSteps_.size() + stage;
      view.latest = stage == 0 ? view.start : between;
      view.next = stage == kStages - 1 ? view.start : between;
      for (const KernelId id : {kWinds, kGradients, kColumnSolve, kEdgeMomentum}) launch(id, view);
    }
    uncheckedSteps_.push_back(number);
  }

  void check() override {
    const std::vector<std::int64_t> steps = std::exchange(uncheckedSteps_, {});
    const unsigned long long key = executor_.download(view_.firstFault, 1).front();
    if (key == Fault::kNone) return;
    executor_.copy(view_.firstFault, &Fault::kNone, sizeof Fault::kNone);
    const Fault fault = Fault::fromKey(key);
    const Vector3 place = mesh_->cells[fault.cell].centre;
    throw RunError(fmt::format(
        "The run went non-finite at step {}: {} stopped being a positive number at {}, level {} ({:.1f} km){}.",
        steps[fault.stage / kStages], fault.variable == Fault::kDensity ? "density" : "potential temperature",
        placeText(latitudeOf(place), longitudeOf(place)), fault.level + 1, resolution_.grid.centre(fault.level) / 1000,
        resolution_.stepSeconds > stableStep_ ? fmt::format("; try a time step of {:g} s", stableStep_) : ""));
  }

  std::vector<Metric> metrics() override {
    const std::vector<ColumnSummary> columns = summaries();
    const auto low = std::ranges::min_element(columns, {}, &ColumnSummary::surfacePressure);
    const auto fastest = std::ranges::max_element(columns, {}, &ColumnSummary::fastestVerticalWind);
    const Vector3 place = mesh_->cells[low - columns.begin()].centre;
    const double drift = std::abs(massDeparture(columns) - initialMassDeparture_);
    return {{"min_surface_pressure_hpa", "Lowest pressure", "hPa", low->surfacePressure / 100.0},
            {"mass_drift", "Mass drift", "", drift / (tables_.referenceMass() + initialMassDeparture_)},
            {"max_w", "Fastest vertical wind", "m/s", fastest->fastestVerticalWind},
            {"low_latitude", "Latitude of the low", "°N", latitudeOf(place)},
            {"low_longitude", "Longitude of the low", "°E", longitudeOf(place)}};
  }

  std::vector<float> sample(int field, int level) override {
    StageView<Real> view = view_;
    view.sampledField = field;
    view.sampledLevel = level;
    launch(kSample, view);
    return executor_.download(output_.data<float>(), mesh_->owned.cells);
  }

  std::vector<Metric> finalMetrics() override {
    if (!setup_.isSteady) return {};
    const std::vector<Real> block = executor_.download(state_.data<Real>(), layout_.values());
    return {{"l2_error", "Relative L2 error of the wind", "",
             windError(*mesh_, setup_, resolution_, layout_.in(block.data()))}};
  }

 private:
  StageView<Real> makeView() const {
    const Planet& planet = setup_.planet;
    StageView<Real> view{.mesh = tables_.view()};
    view.start = view.latest = view.next = layout_.in(state_.data<Real>());
    view.carried = work_.data<Real>();
    view.forces = view.carried + kCarriedColumns * layout_.cellValues;
    view.damping = view.forces + kForceColumns * layout_.cellValues;
    view.divergence = view.carried;
    view.smoothedDivergence = view.carried + layout_.cellValues;
    view.smoothedVorticity = view.carried + 2 * layout_.cellValues;  // As long as two cell arrays.

    view.gamma = planet.gamma();
    view.twiceRotation = 2 * planet.rotation;
    view.firstFault = firstFault_.data<unsigned long long>();
    view.gasConstant = planet.gasConstant;
    view.surfaceHeightTerm = planet.gravity * resolution_.grid.centre(0) / planet.gasConstant;
    view.output = output_.data();
    return view;
  }

  void launch(KernelId id, StageView<Real>& view) {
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

  std::vector<ColumnSummary> summaries() {
    StageView<Real> view = view_;
    launch(kSummary, view);
    return executor_.download(output_.data<ColumnSummary>(), mesh_->owned.cells);
  }

  static double massDeparture(const std::vector<ColumnSummary>& columns) {
    long double sum = 0;
    for (const ColumnSummary& column : columns) sum += column.massDeparture;
    return static_cast<double>(sum);
  }

  Executor& executor_;
  Case setup_;
  std::shared_ptr<const Mesh> mesh_;
  double stableStep_;
  Resolution resolution_;
  StateLayout layout_;
  WorkloadFacts facts_;
  std::array<const Kernel*, kKernelCount> kernels_;
  MeshTables<Real> tables_;
  Buffer state_;
  Buffer stageState_;
  Buffer work_;
  Buffer output_;
  Buffer firstFault_;
  StageView<Real> view_;
  double initialMassDeparture_;
  std::vector<std::int64_t> uncheckedSteps_;
};

}  // namespace

double stableStepSeconds(double shortestDistanceMetres) {
  // The scheme's limit is a little over 4.2 s a kilometre. On coarse meshes, rotation sets the limit instead.
  const double limit = std::min(3.6e-3 * shortestDistanceMetres, 1800.0);
  constexpr int kSixHours = 21600;
  for (auto seconds = static_cast<int>(limit); seconds >= 1; --seconds) {
    if (kSixHours % seconds == 0) return seconds;
  }
  return 1 / std::ceil(1 / limit);
}

template <class Real>
std::unique_ptr<Workload> makeModel(Executor& executor, const ModelOptions& options) {
  const Packing packing = choosePacking(executor.device(), options.levels, sizeof(Real), options.vectorBytes);
  requireMemory<Real>(executor, options.nxp, options.levels, packing.stride);
  return std::make_unique<Model<Real>>(executor, options, packing);
}

template std::unique_ptr<Workload> makeModel<float>(Executor&, const ModelOptions&);
template std::unique_ptr<Workload> makeModel<double>(Executor&, const ModelOptions&);

}  // namespace isobar::engine::olam
