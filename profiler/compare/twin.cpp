#include "profiler/compare/twin.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/workload/state.h"
#include "profiler/compare/norms.h"
#include "profiler/session/describe.h"
#include "profiler/session/session.h"

namespace isobar::profiler {

void runTwin(const engine::WorkloadType& type, const wire::Twin& request, const RecordSink& sink,
             const std::function<bool()>& isCancelled) {
  if (type.build || type.readsFields) throw engine::InputError("Only a built-in model can have a twin.");
  const engine::Settings settings(type.parameters, {request.run().settings().begin(), request.run().settings().end()});
  const engine::Device device = engine::chooseDevice(request.run().backend(), request.run().gpu());
  const SessionOptions bare{.trace = false, .keepHistory = false};
  Session original(device, type, settings, bare);
  Session twin(device, type, settings, bare);
  if (!twin.hasState() || !twin.facts().mesh) throw engine::InputError("Only a built-in model can have a twin.");
  engine::perturbState(twin.workload(), twin.executor(), 1);
  const std::vector<float> areas = cellAreas(describe(*twin.facts().mesh));

  std::vector<wire::Spread> wanted(request.wanted().begin(), request.wanted().end());
  std::ranges::stable_sort(wanted, {}, &wire::Spread::step);
  for (const wire::Spread& spread : wanted) {
    while (twin.step() < spread.step()) {
      if (isCancelled()) return;
      const std::int64_t steps = std::min(twin.stepsLasting(0.1), spread.step() - twin.step());
      original.advance(steps);
      twin.advance(steps);
      const double whole =
          2 * twin.busySeconds() * static_cast<double>(wanted.back().step()) / static_cast<double>(twin.step());
      if (request.most_seconds() > 0 && twin.busySeconds() > 0.2 && twin.busySeconds() < 0.1 * whole
          && whole > request.most_seconds())
        throw engine::InputError(fmt::format("The twin would take about {} here.", engine::durationText(1e9 * whole)));
    }
    original.requireSlice(spread.slice());
    const auto slice = [&](Session& session) {
      return session.workload().sample(spread.slice().field(), spread.slice().level());
    };
    wire::Record record;
    *record.mutable_spread() = spread;
    *record.mutable_spread()->mutable_norms() = normsOf(slice(original), slice(twin), areas);
    sink(record);
  }
}

}  // namespace isobar::profiler
