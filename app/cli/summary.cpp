#include "app/cli/summary.h"

#include <fmt/core.h>

#include "engine/core/text.h"
#include "profiler/trace/names.h"

namespace isobar::app {

void Summary::add(const wire::Record& record) {
  if (record.has_run()) run_ = record.run();
  if (record.has_status()) status_ = record.status();
  if (record.has_notice())
    (record.notice().level() == wire::Notice::REMARK ? remarks_.emplace_back() : failure_) = record.notice().text();
  if (record.has_activity()) totals_.add(record.activity());
  if (record.has_frame()) ++frames_;
  counters_.insert(counters_.end(), record.counters().kernels().begin(), record.counters().kernels().end());
}

Report Summary::report(bool isCutOff) const {
  Report report;
  report.json = {{"workload", run_.workload()},
                 {"title", run_.title()},
                 {"device", run_.device().name()},
                 {"backend", run_.device().backend()},
                 {"steps", totals_.steps()},
                 {"frames", frames_},
                 {"cut_off", isCutOff},
                 {"remarks", remarks_}};
  const bool isTrace = profiler::isProgramTrace(run_);
  if (isTrace) {
    report.addLine(run_.title() + (run_.device().name().empty() ? "" : "; recorded on " + run_.device().name()));
  } else {
    report.addLine(run_.title());
    report.addLine(
        fmt::format("Recorded on {}: {} steps, {} frames", deviceText(run_.device()), totals_.steps(), frames_));
  }
  for (const wire::Metric& metric : status_.metrics()) report.addMetric(metric);
  if (isCutOff) report.addLine("The file is cut off; these figures run to its last whole record.");
  for (const auto& [key, text] : {std::pair{"failure", failure_}, {"why_untraced", run_.why_untraced()}}) {
    if (text.empty()) continue;
    report.json[key] = text;
    report.addLine(text);
  }
  for (const std::string& remark : remarks_) report.addLine(remark);
  report.addTrace(totals_, counters_, isTrace ? 12 : SIZE_MAX);
  if (isTrace) addOthers(report);
  return report;
}

/// Copies, calls and ranges, the longest few of each.
void Summary::addOthers(Report& report) const {
  std::map<std::string, std::map<std::string, profiler::Tally>> tables;
  std::uint64_t events = 0;
  for (std::size_t id = 0; id < totals_.types().size(); ++id) {
    const wire::EventType& type = totals_.types()[id];
    events += totals_.ofType(id).count;
    if (type.kind() == wire::EventType::KERNEL || totals_.ofType(id).count == 0) continue;
    const char* heading = profiler::isDeviceWork(type.kind())        ? "Copy"
                          : type.kind() == wire::EventType::API_CALL ? "Call"
                                                                     : "Range";
    tables[heading][type.name()].add(totals_.ofType(id));
  }
  report.json["events"] = events;
  for (const std::string heading : {"Copy", "Call", "Range"}) {
    std::vector<std::pair<std::string, profiler::Tally>> sorted(tables[heading].begin(), tables[heading].end());
    if (sorted.empty()) continue;
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second.totalNs; });
    std::vector<std::vector<std::string>> rows{{heading, "Total", "Count", "Mean"}};
    for (const auto& [name, tally] : std::span(sorted).first(std::min<std::size_t>(sorted.size(), 5)))
      rows.push_back({elided(name), engine::durationText(tally.totalNs), std::to_string(tally.count),
                      engine::durationText(tally.meanNs())});
    if (sorted.size() > 5) rows.push_back({fmt::format("and {} more", sorted.size() - 5)});
    report.addLine("");
    report.addTable(rows);
  }
}

}  // namespace isobar::app
