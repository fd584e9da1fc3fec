#include "profiler/compare/field_comparison.h"

#include <cmath>

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "profiler/capture/field_axes.h"
#include "profiler/compare/norms.h"

namespace isobar::profiler {
namespace {

/// How far a twin strays depends on its random choices, so a difference of the same order counts as no more.
constexpr double kTwinsAllowed = 10;

bool isClose(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(a); }

std::string whyMeshesDiffer(const Recording& baseline, const Recording& run) {
  if (!baseline.mesh() || !run.mesh()) return "Only fields on the sphere are compared.";
  if (baseline.run().is_rounded() || run.run().is_rounded())
    return "The fields of a demo are rounded, so they are not compared.";
  const wire::Mesh& a = *baseline.mesh();
  const wire::Mesh& b = *run.mesh();
  if (a.cell_sides_size() != b.cell_sides_size())
    return fmt::format("The fields cannot be compared: the baseline has {} cells, and this run {}.",
                       a.cell_sides_size(), b.cell_sides_size());
  const bool isSame =
      a.corners_size() == b.corners_size()
      && std::ranges::equal(a.centres(), b.centres(), [](float x, float y) { return std::abs(x - y) < 1e-5F; });
  return isSame ? "" : "The fields cannot be compared: the two meshes' cells lie in different places.";
}

/// The same variable at the same height or pressure.
std::optional<SliceId> counterpart(const wire::RunInfo& baseline, SliceId slice, const wire::RunInfo& run) {
  const wire::FieldInfo& field = baseline.fields(slice.field);
  const auto same = std::ranges::find(run.fields(), field.name(), &wire::FieldInfo::name);
  if (same == run.fields().end() || field.is_constant() || same->unit() != field.unit()
      || field.shape() != wire::FieldInfo::SPHERE || same->shape() != field.shape()
      || same->has_levels() != field.has_levels() || same->is_on_corners() != field.is_on_corners())
    return std::nullopt;
  const auto number = static_cast<int>(same - run.fields().begin());
  const Levels from = levelsOf(baseline, slice.field);
  const Levels to = levelsOf(run, number);
  if (from.values.empty() && from.pressures.empty()) return SliceId{number, 0};
  const bool isPressure = slice.level >= std::ssize(from.values);
  const double wanted = isPressure ? from.pressures[slice.level - from.values.size()] : from.values[slice.level];
  const std::span<const double> choices = isPressure ? to.pressures : to.values;
  const auto found = std::ranges::find_if(choices, [&](double value) { return isClose(wanted, value); });
  if (found == choices.end()) return std::nullopt;
  return SliceId{number, static_cast<int>(found - choices.begin() + (isPressure ? std::ssize(to.values) : 0))};
}

/// Frames are FP32, so no twin counts as nearer than that resolves.
bool isWithinRounding(const wire::Norms& difference, const wire::Norms& twin) {
  return difference.rms() <= kTwinsAllowed * std::max(twin.rms(), FLT_EPSILON * difference.field_rms());
}

}  // namespace

FieldComparison::FieldComparison(const Recording& baseline, const Recording& run, bool isLive, std::size_t mostTimes)
    : baseline_(baseline.run()), run_(run.run()), mesh_(run.mesh()), whyNot_(whyMeshesDiffer(baseline, run)) {
  if (!whyNot_.empty()) return;
  bool sharesSlice = false;
  for (const auto& [own, frames] : baseline.frames().slices()) {
    const std::optional<SliceId> slice = counterpart(baseline_, own, run_);
    if (!slice || !(isLive || run.frames().slices().contains(*slice))) continue;
    sharesSlice = true;
    pair(frames, *slice, run, isLive, mostTimes);
  }
  if (!series_.empty()) {
    areas_ = cellAreas(*mesh_);
  } else {
    whyNot_ = !sharesSlice               ? "The two hold no frames of the same variable and level."
              : run_.taken_over_at() > 0 ? "This run took over another's state; start it afresh to compare its fields."
                                         : "The two hold no frames of the same time, after the start.";
  }
}

void FieldComparison::pair(const FrameStore::Series& frames, SliceId slice, const Recording& run, bool isLive,
                           std::size_t mostTimes) {
  std::vector<std::pair<std::int64_t, Point>> shared;
  for (const auto& [own, frame] : frames.byStep) {
    const double seconds = secondsAt(baseline_, own);
    const std::int64_t step = stepAt(run_, seconds);
    // A state that was taken over says nothing of how the run computes.
    if (!isClose(seconds, secondsAt(run_, step)) || (step > 0 && step == run_.taken_over_at())) continue;
    if (isLive || run.frames().slices().at(slice).byStep.contains(step)) shared.emplace_back(step, Point{frame});
  }
  if (shared.empty() || shared.back().first == 0) return;  // The first state alone says nothing either.
  const std::size_t count = std::min(shared.size(), mostTimes);
  for (std::size_t index = 1; index <= count; ++index) series_[slice].insert(shared[index * shared.size() / count - 1]);
}

std::optional<std::pair<SliceId, std::int64_t>> FieldComparison::nextWanted() const {
  std::optional<std::pair<SliceId, std::int64_t>> next;
  for (const auto& [slice, points] : series_) {
    const auto point = std::ranges::find_if(points, [](const auto& one) { return !one.second.difference; });
    if (point != points.end() && (!next || point->first < next->second)) next = {slice, point->first};
  }
  return next;
}

wire::Record FieldComparison::add(SliceId slice, std::int64_t step, std::span<const float> values) {
  Point& point = series_.at(slice).at(step);
  const std::span<const float> baseline(point.baseline->values().data(), point.baseline->values().size());
  point.difference = normsOf(baseline, values, areas_);
  point.variation = variationOf(baseline, areas_);
  const auto isFinite = [](float value) { return std::isfinite(value); };
  point.hasOtherGaps = !std::ranges::equal(baseline, values, {}, isFinite, isFinite);
  wire::Record record;
  wire::FieldFrame& frame = *record.mutable_frame();
  frame.set_field(slice.field);
  frame.set_level(slice.level);
  frame.set_step(step);
  for (std::size_t place = 0; place < values.size(); ++place) frame.add_values(values[place] - baseline[place]);
  return record;
}

std::vector<wire::Record> FieldComparison::opening() const {
  std::vector<wire::Record> records(2);
  wire::RunInfo& run = *records[0].mutable_run() = run_;
  run.set_title(run_.title() + ", minus " + baseline_.title());
  run.clear_taken_over_at();
  for (wire::FieldInfo& field : *run.mutable_fields()) {
    field.set_label("Δ " + field.label());
    field.set_is_signed(true);
    field.clear_centre();
    field.clear_span();
  }
  *records[1].mutable_mesh() = *mesh_;
  return records;
}

std::optional<wire::Twin> FieldComparison::twinRequest() const {
  wire::Twin twin;
  bool differs = false;
  for (const auto& [slice, points] : series_) {
    for (const auto& [step, point] : points) {
      if (!point.difference) continue;
      differs = differs || (point.difference->largest() > 0 && !point.twin);
      wire::Spread& wanted = *twin.add_wanted();
      wanted.mutable_slice()->set_field(point.baseline->field());
      wanted.mutable_slice()->set_level(point.baseline->level());
      wanted.set_step(point.baseline->step());
    }
  }
  if (!differs || !(baseline_.step_seconds() > 0) || isReadFromFiles(baseline_)) return std::nullopt;
  twin.mutable_run()->set_workload(baseline_.workload());
  auto& settings = *twin.mutable_run()->mutable_settings() = wholeSettings(baseline_);
  settings.erase("variant");
  // The rounding error is that of the coarser of the two.
  if (run_.settings().contains("precision") && run_.settings().at("precision") == "fp32")
    settings["precision"] = "fp32";
  return twin;
}

void FieldComparison::addSpread(const wire::Spread& spread) {
  for (auto& [slice, points] : series_) {
    for (auto& [step, point] : points) {
      const wire::FieldFrame& frame = *point.baseline;
      if (frame.field() == spread.slice().field() && frame.level() == spread.slice().level()
          && frame.step() == spread.step())
        point.twin = spread.norms();
    }
  }
}

auto FieldComparison::latest(SliceId slice) const -> const Series::value_type* {
  if (!series_.contains(slice)) return nullptr;
  const Series& points = series_.at(slice);
  const auto found =
      std::find_if(points.rbegin(), points.rend(), [](const auto& one) { return one.second.difference.has_value(); });
  return found == points.rend() ? nullptr : &*found;
}

FieldComparison::Verdict FieldComparison::verdict(SliceId slice) const {
  const Series::value_type* last = latest(slice);
  if (!last || last->first == 0) return Verdict::Unknown;
  const auto& [frame, difference, twin, variation, hasOtherGaps] = last->second;
  if (hasOtherGaps) return Verdict::Different;
  if (difference->largest() == 0) return Verdict::Identical;
  if (!twin) return Verdict::Unknown;
  if (isWithinRounding(*difference, *twin)) return Verdict::SameWeather;
  return difference->rms() < 0.01 * variation ? Verdict::Close : Verdict::Different;
}

std::string FieldComparison::verdictText(SliceId slice) const {
  constexpr std::array kTexts{"", "Identical", "The same weather, within rounding",
                              "Beyond the twin, but under 1% of the field's own variation", "Different weather"};
  return kTexts[static_cast<int>(verdict(slice))];
}

}  // namespace isobar::profiler
