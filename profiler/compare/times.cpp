#include "profiler/compare/times.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

using Side = TimeDifference::Side;

std::optional<Side> sideOf(std::vector<double> seconds, std::string shape = {}) {
  std::erase_if(seconds, [](double time) { return !(time > 0); });
  if (seconds.empty()) return std::nullopt;
  return Side{engine::summarise(seconds), std::move(shape), seconds.size() < 5};
}

std::optional<Side> kernelIn(const Recording& recording, const std::string& name) {
  const wire::KernelInfo* kernel = recording.kernel(name);
  if (!kernel) return std::nullopt;
  // Another program launches one kernel on many sizes of problem, and the latest few are no fair sample.
  const bool isTrace = isProgramTrace(recording.run());
  const Tally launches =
      isTrace ? recording.totals().ofKernel(name) : recording.launches(name, kernel->current().shape());
  std::vector<double> seconds;
  for (const std::uint64_t ns : launches.recentNs) seconds.push_back(1e-9 * static_cast<double>(ns));
  std::optional<Side> side = sideOf(std::move(seconds), shapeText(kernel->current().shape()));
  if (side && isTrace) side->timing.seconds = 1e-9 * launches.meanNs();
  return side;
}

/// Whether a step's kernels all had the shapes that they have now.
bool hasPresentShapes(const Recording& recording, const std::vector<Event>& step) {
  return std::ranges::all_of(step, [&](const Event& event) {
    const wire::EventType& type = recording.totals().types()[event.type];
    const wire::KernelInfo* kernel = type.kind() == wire::EventType::KERNEL ? recording.kernel(type.name()) : nullptr;
    return !kernel || sameShape(kernel->current().shape(), type.shape());
  });
}

std::vector<Event> eventsOf(const Recording& recording, const StepRun& step) {
  std::vector<Event> events;
  for (std::size_t track = 0; track < recording.totals().tracks().size(); ++track) {
    for (const Lane& lane : recording.events().lanes(track)) {
      const auto [first, last] = lane.touching(step.span.startNs, step.span.endNs);
      for (std::size_t index = first; index < last; ++index) {
        const Event event = lane[index];
        const wire::EventType::Kind kind = recording.totals().types()[event.type].kind();
        if (event.step == step.first && (kind == wire::EventType::KERNEL || kind == wire::EventType::COPY))
          events.push_back(event);
      }
    }
  }
  std::ranges::sort(events, {}, &Event::startNs);
  return events;
}

double secondsOf(const StepRun& steps) {
  return 1e-9 * static_cast<double>(steps.span.endNs - steps.span.startNs) / static_cast<double>(steps.count);
}

/// The latest steps that began by a time, back to the last change of a shape.
std::vector<StepRun> recentSteps(const Recording& recording, std::int64_t byNs) {
  const std::vector<StepRun>& all = recording.steps().runs();
  std::vector<StepRun> steps;
  for (auto step = std::make_reverse_iterator(
           std::ranges::upper_bound(all, byNs, {}, [](const StepRun& one) { return one.span.startNs; }));
       step != all.rend() && steps.size() < Tally::kRecent && hasPresentShapes(recording, eventsOf(recording, *step));
       ++step)
    steps.push_back(*step);
  return steps;
}

std::optional<Side> stepIn(const Recording& recording) {
  std::vector<double> seconds;
  std::ranges::transform(recentSteps(recording, INT64_MAX), std::back_inserter(seconds), secondsOf);
  return sideOf(std::move(seconds));
}

}  // namespace

TimeDifference::Outcome TimeDifference::outcome() const {
  if (!baseline || !run) return baseline ? Outcome::OnlyInBaseline : Outcome::OnlyInRun;
  if (baseline->hasFewSamples || run->hasFewSamples) return Outcome::TooFew;
  return isTie(baseline->timing, run->timing) ? Outcome::Tie : speedup() > 1 ? Outcome::Faster : Outcome::Slower;
}

std::string TimeDifference::changeText() const {
  if (!baseline || !run) return baseline ? "only in the baseline" : "only in this run";
  if (outcome() == Outcome::Tie) return "tie";
  if (outcome() == Outcome::TooFew) return "too few times";
  const double factor = std::max(speedup(), 1 / speedup());
  return fmt::format("{:.{}f}× {}", factor, factor < 10 ? 2 : 0, speedup() > 1 ? "faster" : "slower");
}

std::string timeText(const std::optional<Side>& side) {
  if (!side) return "";
  const std::string time = engine::durationText(1e9 * side->timing.seconds);
  return side->hasFewSamples ? time : fmt::format("{} ±{:.1f}%", time, 100 * side->timing.noise);
}

std::vector<TimeDifference> compareTimes(const Recording& baseline, const Recording& run) {
  std::vector<TimeDifference> all{{TimeDifference::kWholeStep, stepIn(baseline), stepIn(run)}};
  std::set<std::string> seen;
  for (const Recording* recording : {&run, &baseline}) {
    for (const wire::KernelInfo& kernel : recording->kernels()) {
      if (seen.insert(kernel.name()).second)
        all.push_back({kernel.name(), kernelIn(baseline, kernel.name()), kernelIn(run, kernel.name())});
    }
  }
  std::erase_if(all, [](const TimeDifference& row) { return !row.baseline && !row.run; });
  return all;
}

std::vector<std::string> changedSettings(const wire::RunInfo& baseline, const wire::RunInfo& run) {
  if (baseline.workload() != run.workload())
    return {fmt::format("workload {} → {}", baseline.workload(), run.workload())};
  std::map<std::string, std::array<std::string, 2>> values;
  for (const std::size_t side : {0, 1}) {
    const wire::RunInfo& one = side == 0 ? baseline : run;
    for (const auto& [name, value] : wholeSettings(one)) values[name][side] = value;
    values["device"][side] = fmt::format("{} ({})", one.device().name(), one.device().backend());
  }
  std::vector<std::string> changes;
  for (const auto& [name, both] : values) {
    if (both[0] == both[1]) continue;
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    const bool isText = (both[0] + both[1]).find('\n') != std::string::npos;
    changes.push_back(isText ? name + " edited" : fmt::format("{} {} → {}", name, shown(both[0]), shown(both[1])));
  }
  return changes;
}

std::vector<Event> typicalStepOf(const Recording& recording) {
  std::vector<StepRun> steps = recentSteps(recording, recording.events().extent().value_or(TimeSpan{}).endNs);
  if (steps.empty()) return {};
  std::ranges::sort(steps, {}, secondsOf);
  std::vector<Event> events = eventsOf(recording, steps[(steps.size() - 1) / 2]);
  const std::int64_t originNs = events.empty() ? 0 : events.front().startNs;
  for (Event& event : events) event.startNs -= originNs, event.endNs -= originNs;
  return events;
}

}  // namespace isobar::profiler
