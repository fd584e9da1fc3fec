#include "engine/registry.h"

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/custom/custom.h"
#include "engine/fft/fft.h"
#include "engine/fields/fields.h"
#include "engine/olam/olam.h"
#include "engine/transfer/transfer.h"

namespace isobar::engine {

std::span<const WorkloadType> workloadTypes() {
  static const std::vector<WorkloadType> kTypes{olam::workloadType(), fft::workloadType(), transfer::workloadType(),
                                                custom::workloadType(), fields::workloadType()};
  return kTypes;
}

const WorkloadType& workloadType(std::string_view name) {
  std::vector<std::string_view> names;
  for (const WorkloadType& type : workloadTypes()) {
    if (type.name == name) return type;
    if (!type.readsFields) names.push_back(type.name);
  }
  const std::string fault = name.empty() ? "No workload was named" : fmt::format("There is no workload '{}'", name);
  throw InputError(fmt::format("{}; choose one of {}.", fault, fmt::join(names, ", ")));
}

const WorkloadType& runnableType(std::string_view name) {
  const WorkloadType& type = workloadType(name);
  if (type.readsFields)
    throw InputError("Files of fields are not run; use `isobar fields FILE`, or open them in isobar-ui.");
  return type;
}

}  // namespace isobar::engine
