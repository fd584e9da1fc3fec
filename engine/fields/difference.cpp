#include "engine/fields/difference.h"

#include <fmt/format.h>

#include <map>

#include "engine/core/error.h"
#include "engine/fields/level_axis.h"
#include "engine/fields/naming.h"

namespace isobar::engine::fields {
namespace {

void requireOneMesh(const Grid& a, const Grid& b) {
  if (&a == &b) return;
  if (a.polygons.cells() != b.polygons.cells()) {
    throw InputError(fmt::format("{} has {} cells, but the mesh in {} has {}.", b.path.string(), b.polygons.cells(),
                                 a.path.string(), a.polygons.cells()));
  }
  const double within = a.reach(a.polygons.cells() / 2) / 10;
  for (std::size_t cell = 0; cell < a.polygons.cells(); ++cell) {
    if (norm(a.centre(cell) - b.centre(cell)) <= within) continue;
    throw InputError(fmt::format("{} has as many cells as the mesh in {}, {}, but they lie elsewhere.", b.path.string(),
                                 a.path.string(), a.polygons.cells()));
  }
}

/// Empty if they can be subtracted.
std::string obstacle(const FieldInfo& a, const FieldInfo& b) {
  if (a.isOnCorners != b.isOnCorners) return "lies on cells in one and on corners in the other";
  if (!areSameLevels(a.levels, b.levels)) return "has other levels";
  return areSameUnits(a.unit, b.unit) ? "" : fmt::format("is in {} in one and in {} in the other", a.unit, b.unit);
}

class Difference final : public FieldSource {
 public:
  Difference(std::unique_ptr<FieldSource> first, std::unique_ptr<FieldSource> second)
      : first_(std::move(first)), second_(std::move(second)) {
    const Contents& a = first_->contents();
    const Contents& b = second_->contents();
    requireOneMesh(*a.grid, *b.grid);
    contents_ = {.title = a.title + " minus " + b.title, .grid = a.grid, .times = a.times, .remarks = a.remarks};
    for (const std::string& remark : b.remarks) {
      if (std::ranges::count(a.remarks, remark) == 0) contents_.remarks.push_back(remark);
    }
    matchFields(a, b);
    matchTimes(a, b);
  }

  std::vector<double> read(const Selection& selection) override {
    Selection a = selection;
    Selection b = selection;
    std::tie(a.field, b.field) = fields_.at(selection.field);
    std::tie(a.time, b.time) = times_.at(selection.time);
    std::vector<double> values = first_->read(a);
    std::ranges::transform(values, second_->read(b), values.begin(), std::minus());
    return values;
  }

 private:
  void matchFields(const Contents& a, const Contents& b) {
    std::string lastObstacle;
    for (int number = 0; number < std::ssize(a.fields); ++number) {
      FieldInfo field = a.fields[number];
      const auto other = std::ranges::find(b.fields, field.name, &FieldInfo::name);
      if (other == b.fields.end()) continue;
      if (const std::string why = obstacle(field, *other); !why.empty()) {
        lastObstacle = fmt::format(": {} {}", field.name, why);
        contents_.remarks.push_back(fmt::format("Left out{}.", lastObstacle));
        continue;
      }
      field.label += ", difference";
      field.isSigned = true;
      field.isConstant = field.isConstant && other->isConstant;
      if (!field.standardName.ends_with("ward_wind")) field.standardName.clear();
      contents_.fields.push_back(std::move(field));
      fields_.emplace_back(number, other - b.fields.begin());
    }
    if (fields_.empty())
      throw InputError(fmt::format("{} and {} have no field in common{}.", a.title, b.title, lastObstacle));
  }

  void matchTimes(const Contents& a, const Contents& b) {
    if (b.timeCount() == 1) {
      for (std::size_t time = 0; time < a.timeCount(); ++time) times_.emplace_back(time, 0);
      return;
    }
    // Both sides are labelled as finely as either needs.
    const auto isFine = [](const Contents& one) { return timeLabels(one.times) == timeLabels(one.times, true); };
    const bool withMilliseconds = !a.times.seconds.empty() && (isFine(a) || isFine(b));
    const std::vector<std::string> theirs = timeLabels(b.times, withMilliseconds);
    if (a.times.seconds.empty()) {
      contents_.times = b.times;
      for (std::size_t time = 0; time < theirs.size(); ++time) times_.emplace_back(0, time);
      return;
    }
    // By label, so that a date matches the same date in another calendar.
    std::map<std::string, std::size_t> numbers;
    for (const std::string& label : theirs) numbers.emplace(label, numbers.size());
    const std::vector<std::string> ours = timeLabels(a.times, withMilliseconds);
    contents_.times.seconds.clear();
    for (std::size_t time = 0; time < ours.size(); ++time) {
      if (!numbers.contains(ours[time])) continue;
      times_.emplace_back(time, numbers.at(ours[time]));
      contents_.times.seconds.push_back(a.times.seconds[time]);
    }
    if (times_.empty()) {
      throw InputError(fmt::format("{} ({} to {}) and {} ({} to {}) have no time in common.", a.title, ours.front(),
                                   ours.back(), b.title, theirs.front(), theirs.back()));
    }
  }

  std::unique_ptr<FieldSource> first_;
  std::unique_ptr<FieldSource> second_;
  std::vector<std::pair<int, int>> fields_;
  std::vector<std::pair<std::size_t, std::size_t>> times_;
};

}  // namespace

std::unique_ptr<FieldSource> subtract(std::unique_ptr<FieldSource> first, std::unique_ptr<FieldSource> second) {
  return std::make_unique<Difference>(std::move(first), std::move(second));
}

}  // namespace isobar::engine::fields
