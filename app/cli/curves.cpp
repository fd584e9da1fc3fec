#include "app/cli/curves.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "profiler/compare/fits.h"

namespace isobar::app {
namespace {

using Table = std::vector<std::vector<std::string>>;

void describeTransfer(const wire::Curve& curve, Table& rows, Json& json) {
  for (int point = 0; point < curve.x_size(); ++point) {
    json["results"].push_back({{"memory", curve.name()},
                               {"direction", curve.manner()},
                               {"bytes", static_cast<std::int64_t>(curve.x(point))},
                               {"gb_per_s", 1e-9 * curve.work(point) / curve.seconds(point)},
                               {"time_us", 1e6 * curve.seconds(point)}});
  }
  const profiler::LinkFit fit = profiler::fitLink(curve);
  json["fits"].push_back({{"memory", curve.name()},
                          {"direction", curve.manner()},
                          {"latency_us", 1e6 * fit.latencySeconds},
                          {"gb_per_s", 1e-9 * fit.bytesPerSecond}});
  const int last = curve.x_size() - 1;
  if (rows.empty())
    rows.push_back(
        {"Memory, direction", "Fitted latency", "Fitted GB/s", "GB/s at " + engine::bytesText(curve.x(last))});
  rows.push_back({curve.name() + ", " + curve.manner(), engine::durationText(1e9 * fit.latencySeconds),
                  fmt::format("{:.1f}", 1e-9 * fit.bytesPerSecond),
                  fmt::format("{:.1f}", 1e-9 * curve.work(last) / curve.seconds(last))});
}

void describeRoundTrip(const wire::Curve& curve, Table& rows, Json& json) {
  json["round_trips"].push_back({{"name", curve.name()}, {"time_us", 1e6 * curve.seconds(0)}});
  if (rows.empty()) rows.push_back({"Round trip by", "Time"});
  rows.push_back({curve.name(), engine::durationText(1e9 * curve.seconds(0))});
}

void describeOverlap(const wire::Curve& curve, Table& rows, Json& json) {
  if (rows.empty()) rows.push_back({"Overlap", "Chunks", "Time"});
  for (int point = 0; point < curve.x_size(); ++point) {
    const auto chunks = static_cast<int>(curve.x(point));
    json["overlap"].push_back({{"name", curve.name()}, {"chunks", chunks}, {"time_us", 1e6 * curve.seconds(point)}});
    rows.push_back({curve.name() + (curve.manner().empty() ? " alone" : " on " + curve.manner()),
                    std::to_string(chunks), engine::durationText(1e9 * curve.seconds(point))});
  }
}

void describeScaling(const wire::Curve& curve, Table& rows, Json& json) {
  if (rows.empty())
    rows.push_back({"Scaling", "Count", "A step", "Speed-up", "Efficiency", "Serial share by Amdahl's law"});
  Json entry{{"over", curve.name()}, {"scaling", curve.manner()}};
  for (int point = 0; point < curve.x_size(); ++point) {
    const double speedup = profiler::speedupAt(curve, point);
    const auto count = static_cast<int>(curve.x(point));
    entry["points"].push_back({{"count", count},
                               {"time_us", 1e6 * curve.seconds(point)},
                               {"work", curve.work(point)},
                               {"speedup", speedup},
                               {"efficiency", speedup / count}});
    rows.push_back({point == 0 ? curve.manner() + ", " + curve.name() : "", std::to_string(count),
                    engine::durationText(1e9 * curve.seconds(point)), fmt::format("{:.2f}×", speedup),
                    fmt::format("{:.0f}%", 100 * speedup / count)});
  }
  if (curve.manner() == "strong") {
    entry["serial_share"] = profiler::serialShare(curve);
    rows.back().push_back(fmt::format("{:.1f}%", 100 * profiler::serialShare(curve)));
  }
  json["curves"].push_back(entry);
}

}  // namespace

void describeCurves(const std::vector<wire::Curve>& curves, Report& report) {
  constexpr std::array kDescribers{describeTransfer, describeRoundTrip, describeOverlap, describeScaling};
  std::array<Table, kDescribers.size()> tables;
  for (const wire::Curve& curve : curves) kDescribers.at(curve.study())(curve, tables[curve.study()], report.json);
  for (const Table& table : tables) {
    if (table.empty()) continue;
    report.addLine("");
    report.addTable(table);
  }
}

}  // namespace isobar::app
