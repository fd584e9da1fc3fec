#include "app/worker/device_transforms.h"

#include <algorithm>
#include <utility>

#include "engine/core/error.h"
#include "engine/fft/transform.h"

namespace isobar::app {

struct DeviceTransforms::Plan {
  Plan(engine::Executor& executor, const engine::fft::Problem& problem, profiler::Band kept)
      : solved(problem),
        transform(executor, problem, kept.response(problem.length), engine::fft::Method::Tuned, false),
        input(executor.allocate(sizeof(float) * problem.inputReals() * problem.batch)),
        output(executor.allocate(sizeof(float) * problem.outputReals() * problem.batch)),
        band(kept) {}

  engine::fft::Problem solved;
  engine::fft::Transform<float> transform;
  engine::Buffer input;
  engine::Buffer output;
  profiler::Band band;
};

std::vector<float> DeviceTransforms::run(const engine::fft::Problem& problem, profiler::Band band,
                                         const std::vector<float>& input) {
  const auto known = std::ranges::find(plans_, problem, &Plan::solved);
  std::shared_ptr<Plan> plan;
  try {
    plan = known != plans_.end() ? *known : plans_.emplace_back(std::make_shared<Plan>(executor_, problem, band));
  } catch (const engine::RunError& error) {
    throw engine::InputError(error.what());
  }
  if (std::exchange(plan->band, band) != band) plan->transform.setResponse(band.response(problem.length));
  executor_.copy(plan->input.data(), input.data(), plan->input.bytes());
  plan->transform.run(plan->input.data<float>(), plan->output.data<float>());
  return executor_.download(plan->output.data<float>(), plan->output.bytes() / sizeof(float));
}

}  // namespace isobar::app
