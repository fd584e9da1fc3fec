#include "tests/example/logistic.h"

#include "engine/workload/workload.h"

namespace isobar::engine::logistic {
namespace {

KernelSpec growthKernel([[maybe_unused]] const Executor& executor, std::int64_t points) {
  KernelSpec spec{.name = "growth",
                  .summary = "One generation at every point.",
                  .itemName = "points",
                  .items = points,
                  .bytes = 2.0 * sizeof(float) * static_cast<double>(points),
                  .defaultShape = {1024, 1}};
  spec.tile = [](const void* view, std::int64_t begin, std::int64_t end, void*) {
    for (std::int64_t point = begin; point < end; ++point) grow(*static_cast<const View*>(view), point);
  };
#if ISOBAR_HAS_CUDA
  if (executor.isGpu()) describeOnGpu(spec);
#endif
  return spec;
}

class Logistic final : public Workload {
 public:
  Logistic(Executor& executor, std::int64_t points)
      : executor_(executor),
        values_(executor.upload(std::vector(points, 0.5F))),
        view_{values_.data<float>(), points},
        growth_(executor.addKernel(growthKernel(executor, points))) {
    facts_.title = facts_.sizeKey = "logistic map, " + std::to_string(points) + " points";
    facts_.usualSteps = 100;
    facts_.workPerStep = static_cast<double>(points);
    facts_.rateKey = "points_per_s";
    facts_.rateUnit = "points/s";
    facts_.fields = {{.name = "population",
                      .label = "Population",
                      .shape = FieldInfo::Shape::Curve,
                      .xLabel = "Point",
                      .series = {"Population"}}};
  }

  const WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t) override { executor_.launch(growth_, &view_); }
  std::span<std::byte> state() override { return {values_.data(), values_.bytes()}; }
  void check() override { executor_.synchronize(); }
  std::vector<Output> outputs() override {
    return {{"population",
             {.actual = view_.values, .bytes = values_.bytes(), .elements = Elements::Float32},
             sizeof(float)}};
  }
  std::vector<Metric> metrics() override { return {}; }
  std::vector<float> sample(int, int) override { return executor_.download(view_.values, view_.points); }

 private:
  Executor& executor_;
  Buffer values_;
  View view_;
  const Kernel& growth_;
  WorkloadFacts facts_;
};

}  // namespace

WorkloadType workloadType() {
  return {.name = "logistic",
          .summary = "The logistic map, from a steady state to chaos",
          .example = "isobar run logistic --points 100000",
          .parameters = {{.name = "points",
                          .label = "Points",
                          .help = "Growth rates from 2.5 to 4",
                          .fallback = "100000",
                          .minimum = 1,
                          .maximum = 1e7}},
          .create = [](Executor& executor, const Settings& settings) -> std::unique_ptr<Workload> {
            return std::make_unique<Logistic>(executor, settings.integer("points"));
          }};
}

}  // namespace isobar::engine::logistic
