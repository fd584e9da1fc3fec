#include "engine/fields/time_axis.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "engine/core/words.h"
#include "engine/fields/olam_reader.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {
namespace {

bool isNamedTime(const std::string& name) {
  return isOneOf(folded(name), {"time", "times", "t", "valid_time", "time_counter", "xtime", "xtime_startmonthly"});
}

/// The dimension that its times run along, which is empty for a single time; nothing if it cannot hold times.
std::optional<NetcdfDimension> recordsOf(const NetcdfVariable& variable) {
  const std::size_t rank = variable.dimensions.size() - (variable.type == NetcdfType::Char);
  if (rank > 1) return std::nullopt;
  return rank == 0 ? NetcdfDimension{"", 1} : variable.dimensions[0];
}

/// How sure it is that a variable holds the times of its records; 0 if it does not.
int meritOf(const NetcdfVariable& variable, const NetcdfDimension& records) {
  const std::string units = folded(variable.attributes.text("units"));
  const bool isCalledTime = isNamedTime(variable.name) || variable.attributes.text("standard_name") == "time"
                            || folded(variable.attributes.text("axis")) == "t";
  const bool isAxis = variable.name == records.name;
  if (!variable.isNumeric()) return isCalledTime && variable.type <= NetcdfType::String ? 3 : 0;
  if (!mentions(units, {" since ", " as %"})) return isAxis && isCalledTime;
  if (records.name.empty() && !isCalledTime) return 0;
  return 2 + 2 * isCalledTime + 4 * isAxis + (variable.attributes.text("standard_name") == "time");
}

TimeAxis numbered(const NetcdfDimension& records) {
  constexpr std::size_t kMostRecords = 1 << 24;  // A header can claim any number.
  return {.dimension = records.name, .seconds = std::vector<double>(std::min(records.length, kMostRecords))};
}

TimeAxis readAxis(const NetcdfFile& file, const NetcdfVariable& variable, const NetcdfDimension& records) {
  const std::string units = variable.attributes.text("units");
  std::string name = variable.attributes.text("calendar");
  if (name.empty()) name = file.attributes().text("config_calendar_type");
  const std::optional<Calendar> calendar = calendarNamed(name);
  TimeAxis axis{records.name, TimeAxis::Kind::Dated, calendar.value_or(Calendar::Standard)};
  // MPAS counts from year 0 or 1 with today's leap years.
  if (!variable.isNumeric() && axis.calendar == Calendar::Standard) axis.calendar = Calendar::Gregorian;

  std::size_t unreadable = 0;
  if (variable.isNumeric()) {
    axis.seconds = readValues(file, variable);
    const double elapsed = secondsIn(calendar ? units : units.substr(0, units.find(' ')));
    if (elapsed > 0) axis.kind = TimeAxis::Kind::Elapsed;
    for (double& time : axis.seconds) {
      if (std::isnan(time)) continue;
      time = elapsed > 0 ? time * elapsed : calendar ? decodeTime(*calendar, units, time) : NAN;
      unreadable += !(std::abs(time) < 1e15);
    }
  } else {
    for (const std::string& text : file.readTexts(variable)) {
      axis.seconds.push_back(parseInstant(axis.calendar, text));
      unreadable += !folded(text).empty() && std::isnan(axis.seconds.back());
    }
  }
  const bool hasNone =
      !axis.seconds.empty() && std::ranges::all_of(axis.seconds, [](double t) { return std::isnan(t); });
  if (unreadable == 0 && !hasNone) return axis;
  axis = numbered(records);
  if (unreadable > 0 && (!units.empty() || !variable.isNumeric())) {
    axis.remark = fmt::format("The values of {} could not be read as dates{}, so the records are numbered.",
                              variable.name, units.empty() ? "" : fmt::format(" in '{}'", units));
  }
  return axis;
}

}  // namespace

std::vector<TimeAxis> readTimeAxes(const NetcdfFile& file, const std::function<bool(const NetcdfDimension&)>& isPlace) {
  if (isOlamHistory(file)) {
    const double instant = olamInstant(file);
    if (!std::isnan(instant)) return {{"", TimeAxis::Kind::Dated, Calendar::Gregorian, {instant}}};
    return {{"", TimeAxis::Kind::Elapsed, {}, file.read<double>("time8")}};
  }
  struct Candidate {
    NetcdfDimension records;
    const NetcdfVariable* variable = nullptr;
    int merit = 0;
  };
  std::map<std::string, Candidate> best;
  for (const NetcdfVariable& variable : file.variables()) {
    for (const NetcdfDimension& dimension : variable.dimensions) {
      if (isNamedTime(dimension.name)) best.try_emplace(dimension.name, Candidate{dimension});
    }
    const std::optional<NetcdfDimension> records = recordsOf(variable);
    const int merit = records && (records->name.empty() || !isPlace(*records)) ? meritOf(variable, *records) : 0;
    if (merit > 0 && merit > best[records->name].merit) best[records->name] = {*records, &variable, merit};
  }
  if (best.size() > 1) best.erase("");
  std::vector<TimeAxis> axes;
  axes.reserve(best.size());
  for (const auto& [name, found] : best)
    axes.push_back(found.variable ? readAxis(file, *found.variable, found.records) : numbered(found.records));
  return axes;
}

std::vector<std::string> timeLabels(const TimeAxis& axis, bool withMilliseconds) {
  const bool isFine = withMilliseconds || std::ranges::adjacent_find(axis.seconds, [](double a, double b) {
                                            return b - a < 1;
                                          }) != axis.seconds.end();
  std::vector<std::string> labels;
  for (const double time : axis.seconds) {
    if (axis.kind == TimeAxis::Kind::Numbered) {
      labels.push_back(fmt::format("Record {}", labels.size() + 1));
      continue;
    }
    const std::string text = instantText(axis.calendar, time, isFine);
    const double day = std::floor((isFine ? time : std::round(time)) / 86400);
    labels.push_back(axis.kind == TimeAxis::Kind::Dated ? text
                                                        : fmt::format("Day {}{}", day, text.substr(text.find(' '))));
  }
  return labels;
}

}  // namespace isobar::engine::fields
