#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "engine/fields/field_source.h"

namespace isobar::app {
namespace {

namespace fields = engine::fields;

std::string levelsText(const engine::FieldInfo& field) {
  if (!field.hasLevels) return "";
  if (field.levelUnit.empty()) return std::to_string(field.levels.size());
  return fmt::format("{} ({:.5g} to {:.5g} {})", field.levels.size(), field.levels.front(), field.levels.back(),
                     field.levelUnit);
}

void describeContents(const fields::Contents& contents, Report& report) {
  const engine::Polygons& mesh = contents.grid->polygons;
  const std::vector<std::string> times = fields::timeLabels(contents.times);
  report.json = {{"format", contents.grid->format},
                 {"cells", mesh.cells()},
                 {"corners", mesh.corners.size() / 3},
                 {"times", times}};
  report.addLine(fmt::format("{}: {} cells ({})", contents.title, mesh.cells(), contents.grid->format));
  if (times.empty()) return;
  std::string line =
      times.size() == 1 ? times[0] : fmt::format("{} times from {} to {}", times.size(), times.front(), times.back());
  if (contents.times.kind == fields::TimeAxis::Kind::Dated) {
    report.json["calendar"] = fields::calendarName(contents.times.calendar);
    line += fmt::format(" ({} calendar)", fields::calendarName(contents.times.calendar));
  }
  report.addLine(line);
}

std::vector<fields::FieldRange> readRanges(fields::FieldSource& source) {
  if (!isatty(STDERR_FILENO)) return fields::rangesOf(source);
  std::vector<fields::FieldRange> ranges = fields::rangesOf(source, [&](std::size_t time) {
    fmt::print(stderr, "Time {} of {}\r", time + 1, source.contents().timeCount());
  });
  fmt::print(stderr, "\033[K");
  return ranges;
}

}  // namespace

void fieldsCommand(const FieldsOptions& options, bool json) {
  const auto source = fields::openFields({options.files, options.grid, options.minus});
  const fields::Contents& contents = source->contents();
  Report report;
  describeContents(contents, report);

  const std::vector<fields::FieldRange> ranges =
      options.noRanges ? std::vector<fields::FieldRange>() : readRanges(*source);
  const auto text = [](double value) { return std::isnan(value) ? "none" : fmt::format("{:.7g}", value); };
  std::vector<std::vector<std::string>> rows{{"Variable", "Units", "On", "Levels", "Least", "Most"}};
  for (int number = 0; number < std::ssize(contents.fields); ++number) {
    const engine::FieldInfo& field = contents.fields[number];
    Json entry{{"name", field.name},
               {"units", field.unit},
               {"long_name", field.label},
               {"standard_name", field.standardName},
               {"location", field.isOnCorners ? "corner" : "cell"},
               {"levels", field.levels},
               {"level_units", field.levelUnit}};
    rows.push_back({field.name, field.unit, field.isOnCorners ? "corners" : "cells", levelsText(field)});
    if (!options.noRanges) {
      const fields::FieldRange range = ranges[number];
      entry.update({{"min", range.least}, {"max", range.most}});
      rows.back().insert(rows.back().end(), {text(range.least), text(range.most)});
    }
    report.json["variables"].push_back(entry);
  }
  rows[0].resize(rows[1].size());
  report.addLine("");
  report.addTable(rows);
  report.json["remarks"] = contents.remarks;
  for (const std::string& remark : contents.remarks) report.addLine(remark);
  report.print(json);
}

}  // namespace isobar::app
