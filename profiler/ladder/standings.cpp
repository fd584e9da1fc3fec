#include "profiler/ladder/standings.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/exec/noise.h"

namespace isobar::profiler {
namespace {

constexpr double kLongerThanWaking = 1e5;  // A shorter step goes mostly on starting its threads.

std::string shortNumber(double value) {
  return value >= 999.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

bool Standing::isDisturbed() const {
  const auto busy = std::ranges::find(rung->figures(), std::string("busy_threads"), &wire::Metric::key);
  return busy != rung->figures().end() && busy->value() < 0.4 && rung->time_ns() > kLongerThanWaking;
}

std::string Standing::speedupText() const { return shortNumber(speedup) + "×"; }

std::string Standing::gainText() const { return isFirst ? "" : isTie ? "tie" : shortNumber(gain) + "×"; }

std::string Standing::checkText() const {
  if (rung->is_reference()) return "reference";
  return rung->error() == 0 ? (rung->is_self_checked() ? "exact" : "identical")
                            : fmt::format("{}, {:.0e}", isCorrect() ? "ok" : "WRONG", rung->error());
}

std::string Standing::whyText() const {
  if (rung->is_beside()) return "Beside the ladder. " + rung->idea();
  if (isDisturbed()) return "The cores were busy with other work.";
  if (!rung->has_evidence()) return "Its counter could not be read.";
  const wire::Metric& figure = rung->evidence();
  return fmt::format("{}: {}{}{}{}", figure.label(),
                     rung->has_evidence_before() ? shortNumber(rung->evidence_before()) + " → " : "",
                     shortNumber(figure.value()), figure.unit().size() > 1 ? " " : "", figure.unit());
}

std::vector<Standing> standingsOf(std::span<const wire::Rung> rungs) {
  std::vector<Standing> all;
  const wire::Rung* last = nullptr;
  for (const wire::Rung& rung : rungs) {
    if (!rung.why_skipped().empty()) continue;
    const wire::Rung& foot = all.empty() ? rung : *all.front().rung;
    const wire::Rung& below = last ? *last : rung;
    if (!rung.is_beside()) last = &rung;
    const bool isUnchanged =
        rung.evidence().key() == "reshaped" && rung.evidence().value() == 0 && rung.precision() == below.precision();
    const bool isTie = isUnchanged || engine::isTie({below.time_ns(), below.noise()}, {rung.time_ns(), rung.noise()});
    all.push_back(
        {&rung, foot.time_ns() / rung.time_ns(), below.time_ns() / rung.time_ns(), all.empty(), isTie && !all.empty()});
  }
  return all;
}

std::string howChecked(const wire::Rung& rung) {
  return rung.is_self_checked() ? "each is checked against the defining sum in extended precision"
                                : "each rung is checked against the serial run in FP64";
}

std::string ladderSubject(std::span<const wire::Rung> rungs) {
  const auto ran = std::ranges::find(rungs, std::string(), &wire::Rung::why_skipped);
  return ran == rungs.end() ? "" : ran->title().substr(0, ran->title().rfind(", " + ran->precision()));
}

}  // namespace isobar::profiler
