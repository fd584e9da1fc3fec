#pragma once

#include <algorithm>
#include <cstring>

#include "engine/mesh/mesh.h"
#include "engine/olam/initial_state.h"
#include "engine/olam/model.h"

namespace isobar::tests {

inline engine::olam::Case builtInCase(const std::string& name) {
  const std::vector<engine::olam::Case> cases = engine::olam::builtInCases();
  return *std::ranges::find(cases, name, &engine::olam::Case::name);
}

inline double metricOf(const std::vector<engine::Metric>& metrics, const std::string& key) {
  const auto found = std::ranges::find(metrics, key, &engine::Metric::key);
  if (found == metrics.end()) throw std::logic_error("no metric " + key);
  return found->value;
}

/// The model on its own executor.
template <class Real>
class ModelRun {
 public:
  ModelRun(const engine::Device& device, const engine::olam::ModelOptions& options)
      : executor(engine::Executor::create(device)),
        model(engine::olam::makeModel<Real>(*executor, options)),
        levels_(options.levels),
        nxp_(options.nxp) {}

  ModelRun& steps(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) model->step(++done_);
    model->check();
    return *this;
  }
  ModelRun& days(double count) { return steps(std::llround(count * 86400 / model->facts().stepSeconds)); }
  double metric(const std::string& key) { return metricOf(model->metrics(), key); }

  /// Density, heat, vertical momentum and normal momentum, without the padding that differs between back ends.
  std::array<std::vector<double>, 4> variables() {
    const std::span<std::byte> state = model->state();
    const std::vector<Real> block =
        executor->download(reinterpret_cast<Real*>(state.data()), state.size() / sizeof(Real));
    const engine::MeshCounts counts = engine::icosahedralCounts(nxp_);
    const int stride = static_cast<int>(block.size() / engine::olam::StateLayout(counts, 1).values());
    const auto parts = engine::olam::StateLayout(counts, stride).in(block.data());
    const auto unpadded = [&](const Real* field, std::int64_t items) {
      std::vector<double> values;
      for (std::int64_t item = 0; item < items; ++item)
        values.insert(values.end(), field + item * stride, field + item * stride + levels_);
      return values;
    };
    return {unpadded(parts.density, counts.cells), unpadded(parts.heat, counts.cells),
            unpadded(parts.verticalMomentum, counts.cells), unpadded(parts.normalMomentum, counts.edges)};
  }

  std::unique_ptr<engine::Executor> executor;
  std::unique_ptr<engine::Workload> model;

 private:
  int levels_;
  int nxp_;
  std::int64_t done_ = 0;
};

}  // namespace isobar::tests
