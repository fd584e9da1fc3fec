#include "app/cli/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

std::size_t characters(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string elided(const std::string& name) {
  constexpr std::size_t kWidth = 56;
  if (characters(name) <= kWidth) return name;
  std::size_t end = kWidth - 1;
  while ((name[end] & 0xc0) == 0x80) ++end;
  return name.substr(0, end) + "…";
}

std::string deviceText(const wire::Device& device) {
  return fmt::format(
      "{} ({}{})", device.name(), device.backend(),
      device.backend() == "openmp" ? fmt::format(", {} thread{}", device.units(), device.units() == 1 ? "" : "s") : "");
}

void Report::addLine(const std::string& line) { text_ += engine::printable(line) + "\n"; }

void Report::addTable(const std::vector<std::vector<std::string>>& rows, bool endsInWords) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], characters(row[column]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - characters(row[column]), ' ');
      const bool isLeft = column == 0 || (endsInWords && column + 1 == widths.size());
      line += (column == 0 ? "" : "  ") + (isLeft ? row[column] + padding : padding + row[column]);
    }
    addLine(line.erase(line.find_last_not_of(' ') + 1));
  }
}

void Report::addMetric(const wire::Metric& metric) {
  const double value = metric.value();
  const bool isWhole = value == std::floor(value) && std::abs(value) < 1e15;
  json[metric.key()] = isWhole ? Json(static_cast<std::int64_t>(value)) : Json(value);
  addLine(fmt::format("  {:<29} {}{}{}", metric.label(),
                      isWhole ? fmt::format("{:.0f}", value) : engine::numberText(value),
                      metric.unit().empty() ? "" : " ", metric.unit()));
}

void Report::addTrace(const profiler::Totals& totals, const std::vector<wire::KernelCounters>& counters,
                      std::size_t mostRows) {
  const profiler::Tally kernels = totals.ofKind(wire::EventType::KERNEL);
  const profiler::Tally copies = totals.ofKind(wire::EventType::COPY);
  json.update({{"kernels", kernels.count},
               {"kernel_ns", kernels.totalNs},
               {"copies", copies.count},
               {"copy_bytes", copies.bytes},
               {"records_lost", totals.recordsLost()},
               {"events_omitted", totals.eventsOmitted()},
               {"top", Json::array()}});
  addLine("");
  addLine(fmt::format("{} launch{} took {}; {} cop{} moved {}; {} records were lost.", kernels.count,
                      kernels.count == 1 ? "" : "es", engine::durationText(kernels.totalNs), copies.count,
                      copies.count == 1 ? "y" : "ies", engine::bytesText(copies.bytes), totals.recordsLost()));
  if (totals.eventsOmitted() > 0) {
    addLine(fmt::format("{} events are in these totals but were not kept in detail.", totals.eventsOmitted()));
  }

  std::vector<std::vector<std::string>> rows{{"Kernel", "Share", "Launches", "Mean", "Least", "Most"}};
  if (!counters.empty()) rows[0].insert(rows[0].end(), {"Achieved occupancy", "DRAM a launch"});
  for (const auto& [name, tally] : totals.kernels()) {
    const double share =
        kernels.totalNs > 0 ? static_cast<double>(tally.totalNs) / static_cast<double>(kernels.totalNs) : 0;
    Json entry{{"name", name},
               {"count", tally.count},
               {"total_ns", tally.totalNs},
               {"mean_ns", tally.meanNs()},
               {"min_ns", tally.minNs},
               {"max_ns", tally.maxNs},
               {"share", share}};
    rows.push_back({elided(profiler::readableName(name)), fmt::format("{:.1f}%", 100 * share),
                    std::to_string(tally.count), engine::durationText(tally.meanNs()),
                    engine::durationText(tally.minNs), engine::durationText(tally.maxNs)});
    const auto measured = std::ranges::find(counters.rbegin(), counters.rend(), name, &wire::KernelCounters::kernel);
    if (measured != counters.rend()) {
      entry.update({{"achieved_occupancy", measured->achieved_occupancy()}, {"dram_bytes", measured->dram_bytes()}});
      rows.back().insert(rows.back().end(), {fmt::format("{:.1f}%", 100 * measured->achieved_occupancy()),
                                             engine::bytesText(measured->dram_bytes())});
    }
    json["top"].push_back(entry);
  }
  if (const std::size_t count = rows.size() - 1; count > mostRows) {
    rows.resize(mostRows + 1);
    rows.push_back({fmt::format("and {} more", count - mostRows)});
  }
  if (rows.size() > 1) addTable(rows);
  addRanks(profiler::RankTotals(totals));
}

void Report::addRanks(const profiler::RankTotals& ranks) {
  if (ranks.times.size() < 2) return;
  std::map<int, profiler::Tally> sent;
  for (const auto& [ends, tally] : ranks.sent) {
    json["traffic"].push_back(
        {{"from", ends.first}, {"to", ends.second}, {"messages", tally.count}, {"bytes", tally.bytes}});
    sent[ends.first].add(tally);
  }
  std::vector<std::vector<std::string>> rows{{"Rank", "Compute", "Pack", "Wait", "Messages", "Sent"}};
  for (const auto& [rank, own] : ranks.times) {
    json["rank_times"].push_back(
        {{"rank", rank}, {"compute_ns", own.computeNs}, {"pack_ns", own.packNs}, {"wait_ns", own.waitNs}});
    rows.push_back({std::to_string(rank), engine::durationText(own.computeNs), engine::durationText(own.packNs),
                    engine::durationText(own.waitNs), std::to_string(sent[rank].count),
                    engine::bytesText(sent[rank].bytes)});
  }
  json["imbalance"] = ranks.imbalance();
  addLine("");
  addTable(rows);
  addLine(fmt::format("The busiest rank works {:.1f}% longer than the mean.", 100 * ranks.imbalance()));
}

void Report::print(bool asJson, std::FILE* stream) const {
  fmt::print(stream, "{}", asJson ? json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : text_);
  if (std::fflush(stream) != 0)
    throw engine::RunError(fmt::format("Cannot print the result: {}.", std::strerror(errno)));
}

}  // namespace isobar::app
