#include "profiler/tuner/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::profiler {
namespace {

/// Every axis of a kernel with its value in a shape; x and y are called block_x and block_y.
std::vector<std::pair<std::string, std::string>> configurationOf(const wire::KernelInfo& kernel,
                                                                 const wire::Shape& shape) {
  std::vector<std::pair<std::string, std::string>> values;
  const engine::BlockShape parsed = fromWire(shape);
  for (const wire::Axis& axis : kernel.axes()) {
    values.emplace_back(axis.name() == "x" || axis.name() == "y" ? "block_" + axis.name() : axis.name(),
                        parsed.valueOf(fromWire(axis)));
  }
  return values;
}

using Json = nlohmann::ordered_json;

const wire::KernelInfo& infoOf(const Recording& recording, const std::string& kernel) {
  const wire::KernelInfo* info = recording.kernel(kernel);
  return info ? *info : wire::KernelInfo::default_instance();
}

using engine::csvCell;

std::string asCsv(const Recording& recording) {
  std::vector<std::string> axes;
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    for (const auto& [name, value] : configurationOf(kernel, kernel.default_shape())) {
      if (std::ranges::count(axes, name) == 0) axes.push_back(name);
    }
  }
  std::string csv = "kernel";
  for (const std::string& axis : axes) csv += "," + csvCell(axis);
  csv += ",outcome,time_us,noise,theoretical_occupancy,achieved_occupancy,registers,detail\n";
  for (const wire::Trial& trial : recording.findings().trials()) {
    const auto configuration = configurationOf(infoOf(recording, trial.kernel()), trial.shape());
    const std::map<std::string, std::string> values(configuration.begin(), configuration.end());
    csv += csvCell(trial.kernel());
    for (const std::string& axis : axes) csv += "," + (values.contains(axis) ? csvCell(values.at(axis)) : "");
    const auto number = [](bool isKnown, double value) { return isKnown ? fmt::format("{:.6g}", value) : ""; };
    const bool isOk = trial.outcome() == wire::Trial::OK;
    csv += fmt::format(",{},{},{},{},{},{},{}\n", outcomeName(trial.outcome()), number(isOk, trial.time_ns() / 1e3),
                       number(isOk, trial.noise()), number(trial.has_occupancy(), trial.occupancy()),
                       number(trial.has_achieved_occupancy(), trial.achieved_occupancy()),
                       number(trial.registers() > 0, trial.registers()), csvCell(trial.detail()));
  }
  return csv;
}

/// Version 1.0.0 of the Open Autotuning Results Schema. Times are milliseconds, as Kernel Tuner writes them.
std::string asT4(const Recording& recording) {
  constexpr std::array kInvalidity{"correct", "correctness", "constraints", "compile", "runtime", "timeout"};
  Json results = Json::array();
  for (const wire::Trial& trial : recording.findings().trials()) {
    Json configuration = Json::object();
    if (recording.kernels().size() > 1) configuration["kernel"] = trial.kernel();
    for (const auto& [name, value] : configurationOf(infoOf(recording, trial.kernel()), trial.shape())) {
      const auto whole = engine::parseNumber<std::int64_t>(value);
      configuration[name] = whole ? Json(*whole) : Json(value);
    }
    const bool isOk = trial.outcome() == wire::Trial::OK;
    Json measurements = Json::array();
    if (isOk) measurements.push_back({{"name", "time"}, {"value", trial.time_ns() / 1e6}, {"unit", "ms"}});
    results.push_back({{"configuration", configuration},
                       {"objectives", {"time"}},
                       {"times", {{"runtimes", isOk ? Json::array({trial.time_ns() / 1e6}) : Json::array()}}},
                       {"invalidity", kInvalidity[std::clamp<int>(trial.outcome(), 0, 5)]},
                       {"correctness", isOk ? 1 : 0},
                       {"measurements", measurements}});
  }
  return Json{{"schema_version", "1.0.0"}, {"results", results}}.dump(1, ' ', false, Json::error_handler_t::replace)
         + "\n";
}

std::string asHeader(const Recording& recording) {
  const auto keep = [](std::string text, std::string_view marks) {
    std::ranges::replace_if(
        text,
        [&](unsigned char c) {
          return std::isalnum(c) == 0 && marks.find(static_cast<char>(c)) == std::string_view::npos;
        },
        '_');
    return text;
  };
  std::string header =
      fmt::format("// Tuned by Isobar on {}: {}.\n#pragma once\n", keep(recording.run().device().name(), " ()-."),
                  keep(recording.run().title(), " ,.-"));
  const wire::Tuned tuned = recording.findings().tuned().value_or(wire::Tuned());
  for (const wire::Winner& winner : tuned.winners()) {
    header += fmt::format("\nnamespace tuned::{} {{  // {}\n", keep(winner.kernel(), ":"),
                          engine::durationText(winner.time_ns()));
    for (const auto& [name, value] : configurationOf(infoOf(recording, winner.kernel()), winner.shape())) {
      header +=
          engine::parseNumber<double>(value)
              ? fmt::format("inline constexpr auto {} = {};\n", keep(name, ""), value)
              : fmt::format("inline constexpr const char* {} = \"{}\";\n", keep(name, ""), keep(value, " :<>*&.+-()"));
    }
    header += "}\n";
  }
  return header;
}

}  // namespace

std::string outcomeName(wire::Trial::Outcome outcome) {
  return std::array{
      "ok", "wrong", "over a limit", "failed to compile", "crashed", "timed out"}[std::clamp<int>(outcome, 0, 5)];
}

std::string verdict(const wire::Tuned& tuned) {
  const auto withRemark = [&](const std::string& sentence) {
    return tuned.remark().empty() ? sentence : sentence + " " + tuned.remark();
  };
  if (tuned.was_cancelled())
    return tuned.is_search() ? "The search was interrupted; the next one goes on from here."
                             : "The sweep was interrupted.";
  if (tuned.winners().empty()) return tuned.remark().empty() ? "No shape passed its check." : tuned.remark();
  const wire::Winner& first = tuned.winners(0);
  const std::string shape = shapeText(first.shape());
  if (first.baseline_ns() == 0) {
    return withRemark(fmt::format("{} is fastest, at {}; {} failed its trial.", shape,
                                  engine::durationText(first.time_ns()), shapeText(first.baseline())));
  }
  if (!tuned.is_search()) {
    return withRemark(sameShape(first.shape(), first.baseline())
                          ? fmt::format("Nothing beats {} by more than the noise, so the best is a tie with it, at {}.",
                                        shape, engine::durationText(first.time_ns()))
                          : fmt::format("{} is fastest, at {}: {:.3g} times as fast as {}.", shape,
                                        engine::durationText(first.time_ns()), first.baseline_ns() / first.time_ns(),
                                        shapeText(first.baseline())));
  }
  const std::string times =
      fmt::format("A step takes {} with the winners and {} with the defaults",
                  engine::durationText(tuned.tuned_step_ns()), engine::durationText(tuned.default_step_ns()));
  if (!tuned.is_confirmed())
    return withRemark(times + ": no gain beyond the noise, so it is a tie and the defaults stay.");
  return withRemark(fmt::format("{}: {:.3g} times as fast.{}", times, tuned.default_step_ns() / tuned.tuned_step_ns(),
                                tuned.is_stored() ? " Later runs of this size on this device will use them." : ""));
}

void requireExportFormat(const std::filesystem::path& path) {
  for (const char* ending : {".csv", ".json", ".h", ".hpp"}) {
    if (path.extension() == ending) return;
  }
  throw engine::InputError(fmt::format("{} must end in .csv, .json (T4 results) or .h (a C++ header).", path.string()));
}

std::string exportTrials(const Recording& recording, const std::filesystem::path& path) {
  requireExportFormat(path);
  return path.extension() == ".csv"    ? asCsv(recording)
         : path.extension() == ".json" ? asT4(recording)
                                       : asHeader(recording);
}

}  // namespace isobar::profiler
