#pragma once

#include <algorithm>
#include <cstring>

#include "engine/mesh/polygons.h"
#include "engine/olam/model.h"
#include "engine/workload/state.h"

namespace isobar::tests {

inline double metricOf(const std::vector<engine::Metric>& metrics, const std::string& key) {
  const auto found = std::ranges::find(metrics, key, &engine::Metric::key);
  if (found == metrics.end()) throw std::logic_error("no metric " + key);
  return found->value;
}

/// A built-in case with some more TOML after it.
inline engine::olam::Case caseWith(const std::string& name, const std::string& more) {
  return engine::olam::parseCase(engine::olam::loadCase(name).text + "\n" + more, name);
}

/// The model on its own executor.
template <class Real>
class ModelRun {
 public:
  ModelRun(const engine::Device& device, const engine::olam::ModelOptions& options)
      : executor(engine::Executor::create(device)), model(engine::olam::makeModel<Real>(*executor, options)) {}

  const engine::WorkloadFacts& facts() const { return model->facts(); }
  double secondsDone() const { return static_cast<double>(done_) * facts().stepSeconds; }

  ModelRun& steps(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) model->step(++done_);
    model->check();
    return *this;
  }
  ModelRun& seconds(double count) { return steps(std::llround(count / facts().stepSeconds)); }
  ModelRun& days(double count) { return seconds(count * 86400); }
  double metric(const std::string& key) { return metricOf(model->metrics(), key); }
  double finalMetric(const std::string& key) { return metricOf(model->finalMetrics(), key); }

  int fieldNumber(const std::string& name) const {
    const auto found = std::ranges::find(facts().fields, name, &engine::FieldInfo::name);
    if (found == facts().fields.end()) throw std::logic_error("no field " + name);
    return static_cast<int>(found - facts().fields.begin());
  }
  std::vector<float> field(const std::string& name, int level = 0) { return model->sample(fieldNumber(name), level); }
  std::vector<float> volume(const std::string& name) { return model->sampleVolume(fieldNumber(name)); }

  std::size_t cells() const { return facts().mesh->cells(); }
  engine::Vector3 centre(std::size_t cell) const {
    const double* point = &facts().mesh->centres[3 * cell];
    return {point[0], point[1], point[2]};
  }

  /// Density, heat, vertical momentum, normal momentum and then any others, without the back end's padding.
  std::vector<std::vector<double>> variables() {
    std::vector<std::vector<double>> all;
    for (const engine::StateArray& array : facts().stateArrays)
      all.push_back(engine::readState(*model, *executor, array));
    return all;
  }

  std::unique_ptr<engine::Executor> executor;
  std::unique_ptr<engine::Workload> model;

 private:
  std::int64_t done_ = 0;
};

/// The least and greatest of the values that are not missing.
inline std::pair<float, float> rangeOf(const std::vector<float>& values) {
  std::pair range(INFINITY, -INFINITY);
  for (const float value : values) range = {std::fmin(range.first, value), std::fmax(range.second, value)};
  return range;
}

}  // namespace isobar::tests
