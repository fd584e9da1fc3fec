#pragma once

// What a Start asks for. Each throws InputError.

#include "engine/registry.h"
#include "profiler/session/session.h"

namespace isobar::app {

inline const engine::WorkloadType& typeOf(const wire::Start& request) {
  return request.workload().empty() ? engine::workloadTypes().front() : engine::workloadType(request.workload());
}

inline engine::Settings settingsOf(const wire::Start& request) {
  const engine::WorkloadType& type = typeOf(request);
  const engine::Settings::Values given =
      withVariantDefaults(type.variants, {request.settings().begin(), request.settings().end()});
  return {type.parameters, type.infer ? type.infer(given) : given};
}

inline engine::Device deviceOf(const wire::Start& request) {
  return chooseDeviceFor(variantIn(typeOf(request).variants, {request.settings().begin(), request.settings().end()}),
                         request.backend(), request.gpu());
}

inline profiler::Session openSession(const wire::Start& request, profiler::SessionOptions options) {
  const engine::Settings settings = settingsOf(request);
  return {deviceOf(request), typeOf(request), settings, options};
}

}  // namespace isobar::app
