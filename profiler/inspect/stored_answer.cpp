#include "profiler/inspect/stored_answer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

class StoredStep final : public FieldSource {
 public:
  StoredStep(const FrameStore& frames, const Inquiry& inquiry, std::int64_t step)
      : frames_(frames), inquiry_(inquiry), step_(step) {}

  std::vector<float> slice(int field, int level) override {
    const auto frame = frames_.nearest({field, level}, step_);
    return {frame->values().begin(), frame->values().end()};
  }
  std::vector<float> volume(int field) override {
    std::vector<float> values;
    for (const int level : inquiry_.levels()) std::ranges::copy(slice(field, level), std::back_inserter(values));
    return values;
  }
  float at(int field, int level, std::int64_t place) override {
    return frames_.nearest({field, level}, step_)->values(static_cast<int>(place));
  }

 private:
  const FrameStore& frames_;
  const Inquiry& inquiry_;
  std::int64_t step_;
};

/// The steps at which every level that it reads is stored. Throws InputError if there are none.
std::vector<std::int64_t> storedSteps(const Inquiry& inquiry, const wire::RunInfo& run, const FrameStore& frames) {
  const int field = inquiry.query().slice().field();
  std::map<std::int64_t, std::size_t> levelsAt;
  for (const int level : inquiry.levels()) {
    const auto series = frames.slices().find({field, level});
    if (series == frames.slices().end()) continue;
    for (const auto& [step, frame] : series->second.byStep) ++levelsAt[step];
  }
  std::vector<std::int64_t> steps;
  std::size_t most = 0;
  for (const auto& [step, levels] : levelsAt) {
    most = std::max(most, levels);
    if (levels == inquiry.levels().size()) steps.push_back(step);
  }
  if (const wire::Query& query = inquiry.query(); query.kind() == wire::Query::ENERGY_SPECTRUM) {
    std::erase_if(steps, [&](std::int64_t step) {
      const auto second = frames.nearest({query.second_field(), query.slice().level()}, step);
      return !second || second->step() != step;
    });
    if (steps.empty()) throw engine::InputError("The recording does not hold both winds at that level.");
  }
  if (!steps.empty()) return steps;
  const std::string& name = run.fields(field).label();
  throw engine::InputError(
      most == 0 ? fmt::format("The recording holds no such frame of {}.", name)
                : fmt::format("This needs all {} levels of {}, and the recording holds {}; a live run has them all.",
                              inquiry.levels().size(), name, most));
}

/// How many steps a frame stands for in a mean, for frames may be unevenly spaced.
double weightOf(const std::vector<std::int64_t>& steps, std::size_t index) {
  const std::size_t before = index - std::min<std::size_t>(index, 1);
  const std::size_t after = std::min(index + 1, steps.size() - 1);
  return before == after ? 1 : static_cast<double>(steps[after] - steps[before]) / static_cast<double>(after - before);
}

}  // namespace

std::optional<wire::Answer> answerFromFrames(const wire::Query& query, const wire::RunInfo& run,
                                             const FrameStore& frames, Geometry* geometry, std::int64_t shownStep,
                                             const std::function<bool()>& isCancelled) {
  try {
    Inquiry inquiry(query, run, geometry);
    std::vector<std::int64_t> steps = storedSteps(inquiry, run, frames);
    if (!isThroughTime(query)) {
      const std::int64_t wanted = query.follows() ? shownStep : std::max<std::int64_t>(query.last_step(), 0);
      steps = {*std::ranges::min_element(steps, {}, [wanted](std::int64_t step) { return std::abs(step - wanted); })};
    } else if (!query.follows() && !run.fields(query.slice().field()).is_constant()) {
      std::erase_if(steps, [&](std::int64_t step) { return step < query.first_step() || step > query.last_step(); });
      if (steps.empty()) throw engine::InputError("The recording holds no frame in that time range.");
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (isCancelled()) return std::nullopt;
      StoredStep source(frames, inquiry, steps[i]);
      inquiry.take(steps[i], source, weightOf(steps, i));
    }
    return inquiry.answer(1);
  } catch (const engine::InputError& error) {
    return refusalOf(query, error.what());
  }
}

}  // namespace isobar::profiler
