#pragma once

// The worked example of docs/architecture.md: the logistic map, with one growth rate for each point.

#include <cstdint>

#include "engine/exec/host_device.h"

namespace isobar::engine {
struct KernelSpec;
struct WorkloadType;
}  // namespace isobar::engine

namespace isobar::engine::logistic {

/// The kernel's one argument.
struct View {
  float* values;
  std::int64_t points;
};

ISOBAR_HD float rateAt(const View& view, std::int64_t point) {
  return 2.5F + 1.5F * static_cast<float>(point) / static_cast<float>(view.points);
}

ISOBAR_HD void grow(const View& view, std::int64_t point) {
  view.values[point] *= rateAt(view, point) * (1 - view.values[point]);
}

void describeOnGpu(KernelSpec& spec);
WorkloadType workloadType();

}  // namespace isobar::engine::logistic
