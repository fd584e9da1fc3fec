#include "app/cli/explain.h"

#include <fmt/format.h>

#include "profiler/advice/advice.h"
#include "profiler/advice/readings.h"

namespace isobar::app {
namespace {

Json addAdvice(std::vector<profiler::Advice> advice, Report& report) {
  profiler::rank(advice);
  Json list = Json::array();
  for (const profiler::Advice& item : advice) {
    list.push_back({{"rule", item.rule}, {"title", item.title}, {"evidence", item.evidence}});
    if (item.toTry) list.back()["try"] = profiler::shapeText(*item.toTry);
    report.addLine(fmt::format("  * {}. {}{}", item.title, item.evidence,
                               item.toTry ? " Try " + profiler::shapeText(*item.toTry) + "." : ""));
  }
  return list;
}

Json addReadings(const wire::KernelCounters& counters, Report& report) {
  const profiler::Readings readings(counters);
  Json figures = {{"fp32_flops", readings.fp32Flops}, {"fp64_flops", readings.fp64Flops}, {"stalls", Json::object()}};
  std::vector<std::string> phrases;
  const auto share = [&](const char* key, const char* label, std::optional<double> value) {
    if (!value) return;
    figures[key] = *value;
    phrases.push_back(fmt::format("{} {:.0f}%", label, 100 * *value));
  };
  share("dram_throughput", "DRAM", readings.dramThroughput);
  share("sm_throughput", "SM", readings.smThroughput);
  share("l1_hit_rate", "L1 hits", readings.l1HitRate);
  share("l2_hit_rate", "L2 hits", readings.l2HitRate);
  share("load_bytes_used", "loaded bytes used", readings.loads.bytesUsed);
  share("store_bytes_used", "stored bytes used", readings.stores.bytesUsed);
  share("bank_conflicts", "bank conflicts", readings.bankConflicts);
  report.addLine(fmt::format("  {}", fmt::join(phrases, ", ")));
  for (const auto& [reason, part] : readings.stalls) figures["stalls"][reason] = part;
  if (!readings.stalls.empty()) {
    report.addLine(fmt::format("  {:.0f}% of stalls: {}. {:.3g} flops a byte of DRAM.", 100 * readings.stalls[0].second,
                               profiler::explainStall(readings.stalls[0].first),
                               (readings.fp32Flops + readings.fp64Flops) / std::max(counters.dram_bytes(), 1.0)));
  }
  return figures;
}

}  // namespace

void describeTuned(const profiler::Recording& recording, Report& report) {
  std::vector<std::string> tuned;
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    if (!kernel.has_tuned_shape() || !profiler::sameShape(kernel.tuned_shape(), kernel.current().shape())) continue;
    report.json["tuned"][kernel.name()] = profiler::shapeText(kernel.tuned_shape());
    tuned.push_back(profiler::launchText(kernel.name(), kernel.tuned_shape()));
  }
  if (!tuned.empty())
    report.addLine(fmt::format("Tuned shapes (--untuned gives the defaults): {}", fmt::join(tuned, " ")));
}

void explain(const profiler::Recording& recording, Report& report) {
  if (const auto& ceilings = recording.findings().ceilings()) {
    report.json["ceilings"] = {{"bytes_per_s", ceilings->bytes()},
                               {"fp32_flops_per_s", ceilings->fp32_flops()},
                               {"fp64_flops_per_s", ceilings->fp64_flops()}};
    report.addLine("");
    report.addLine(fmt::format("Measured ceilings: {:.0f} GB/s, {:.1f} TFLOP/s in FP32 and {:.1f} in FP64.",
                               ceilings->bytes() / 1e9, ceilings->fp32_flops() / 1e12, ceilings->fp64_flops() / 1e12));
  }
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    if (!kernel.current().has_occupancy()) continue;
    report.addLine(fmt::format("{}={}", kernel.name(), profiler::shapeText(kernel.current().shape())));
    const wire::KernelCounters* counters = recording.findings().counters(kernel.name(), kernel.current().shape());
    Json entry = counters ? addReadings(*counters, report) : Json::object();
    entry["advice"] = addAdvice(adviseOnKernel(recording, kernel), report);
    report.json["explained"][kernel.name()] = entry;
  }
  const auto advice = adviseOnRange(recording, {0, recording.latestWork().value_or(profiler::TimeSpan()).endNs});
  if (!advice.empty()) report.addLine("The run as a whole");
  report.json["advice"] = addAdvice(advice, report);
}

}  // namespace isobar::app
