#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/core/text.h"
#include "profiler/advice/advice.h"
#include "profiler/formats/writers.h"
#include "profiler/trace/names.h"
#include "profiler/trace/statistics.h"

namespace isobar::profiler {
namespace {

using engine::durationText;

constexpr const char* kReportHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.4 system-ui, sans-serif; max-width: 1240px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; text-align: right; white-space: nowrap; border-bottom: 1px solid #8884 }
th { white-space: normal }
th:first-child, td:first-child { text-align: left; max-width: 36vw; overflow: hidden; text-overflow: ellipsis }
svg text { font-size: 12px; fill: currentColor }
</style>
)";

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : engine::printable(std::string(text)))
    safe += letter == '<'   ? "&lt;"
            : letter == '>' ? "&gt;"
            : letter == '&' ? "&amp;"
            : letter == '"' ? "&quot;"
                            : std::string(1, letter);
  return safe;
}

std::string percentOf(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "–";
}

const char* fillOf(wire::EventType::Kind kind) {
  return kind == wire::EventType::KERNEL ? "#4477aa" : isDeviceWork(kind) ? "#ee8866" : "#98a4b5";
}

/// The top lane of each track, a thousand pixels wide.
std::string overview(const Recording& recording, TimeSpan whole) {
  constexpr std::size_t kMostTracks = 60;
  constexpr int kLeft = 220;
  const std::vector<wire::Track>& tracks = recording.totals().tracks();
  const std::int64_t pixelNs = (whole.endNs - whole.startNs) / 1000 + 1;
  std::string marks;
  int y = 0;
  std::size_t shown = 0;
  for (const TrackGroup& group : recording.totals().groups()) {
    if (shown == kMostTracks) break;
    marks += fmt::format(R"(<text y="{}" font-weight="bold">{}</text>)", (y += 22) - 6, escaped(group.name));
    for (std::size_t index = 0; index < group.tracks.size() && shown < kMostTracks; ++index, ++shown, y += 16) {
      const std::size_t track = group.tracks[index];
      marks += fmt::format(R"(<svg x="10" y="{}" width="{}" height="16"><text y="11">{}</text></svg>)", y, kLeft - 16,
                           escaped(tracks[track].name()));
      if (recording.events().lanes(track).empty()) continue;
      const Lane& lane = recording.events().lanes(track).front();
      std::map<std::string_view, std::string> paths;
      for (const Slice& slice : lane.slices(whole.startNs, whole.endNs, pixelNs)) {
        paths[fillOf(recording.totals().types()[slice.type].kind())] +=
            fmt::format("M{} {}h{}", kLeft + (slice.startNs - whole.startNs) / pixelNs, y + 7,
                        (slice.endNs - slice.startNs) / pixelNs + 1);
      }
      for (const auto& [fill, path] : paths)
        marks += fmt::format(R"(<path stroke="{}" stroke-width="13" d="{}"/>)", fill, path);
    }
  }
  for (int tick = 0; tick <= 4; ++tick) {
    marks += fmt::format(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", kLeft + 250 * tick, y + 16,
                         tick == 0   ? "start"
                         : tick == 4 ? "end"
                                     : "middle",
                         tick == 0 ? "0" : durationText(250.0 * tick * static_cast<double>(pixelNs)));
  }
  return fmt::format(
      R"(<h2>Timeline</h2><svg role="img" aria-label="Timeline" viewBox="0 0 1222 {}">{}</svg>)"
      "<p>Kernels are blue, copies orange, and the rest grey.{}</p>\n",
      y + 22, marks,
      shown < tracks.size() ? fmt::format(" These are the first {} of {} rows.", shown, tracks.size()) : "");
}

std::string deviceTable(const Recording& recording) {
  std::string rows;
  for (const DeviceUse& use : deviceUse(recording, kAllTime)) {
    rows += fmt::format("<tr><td>{}<td>{}<td>{}<td>{} ({})<td>{}\n", escaped(use.group), durationText(use.kernelNs),
                        durationText(use.copyNs), durationText(use.idleNs()), percentOf(use.idleNs(), use.spanNs),
                        percentOf(use.overlapNs(), use.copyNs));
  }
  return rows.empty()
             ? ""
             : "<h2>Devices</h2><table><tr><th>Device<th>In kernels<th>In copies<th>Idle<th>Copying beside a kernel\n"
                   + rows + "</table>\n";
}

std::string nameTable(const Recording& recording, std::span<const NameStatistics> names, const char* heading) {
  constexpr std::size_t kMostNames = 200;
  if (names.empty()) return "";
  std::string html = fmt::format(
      "<h2>{}</h2><table><tr><th>Name<th>Count<th>Total<th>Median<th>95th percentile<th>Most<th>{}<th>Durations\n",
      heading, isDeviceWork(names.front().kind) ? "Occupancy (calculated)" : "");
  for (const NameStatistics& row : names.first(std::min(names.size(), kMostNames))) {
    const bool isKernel = row.kind == wire::EventType::KERNEL;
    const wire::KernelInfo* kernel = isKernel ? recording.kernel(row.name) : nullptr;
    std::string bars;
    for (std::size_t bin = 0; bin < row.histogram.size(); ++bin) {
      if (row.histogram[bin] > 0)
        bars += fmt::format("M{} 18v-{}", 3 * bin + 1, 1 + 17 * row.histogram[bin] / std::ranges::max(row.histogram));
    }
    html += fmt::format(
        R"(<tr><td title="{}">{}<td>{}<td>{}<td>{}<td>{}<td>{}<td>{}<td><svg width="120" height="18"><path stroke="{}" stroke-width="3" d="{}"/></svg>)"
        "\n",
        escaped(row.name), escaped(isKernel ? readableName(row.name) : row.name), row.count, durationText(row.totalNs),
        durationText(row.medianNs), durationText(row.p95Ns), durationText(row.maxNs),
        kernel && kernel->current().has_occupancy() ? percentOf(kernel->current().occupancy(), 1) : "",
        fillOf(row.kind), bars);
  }
  return html + "</table>"
         + (names.size() > kMostNames
                ? fmt::format("<p>These are the {} largest of {}.</p>\n", kMostNames, names.size())
                : "\n");
}

std::string adviceList(const Recording& recording) {
  std::string items;
  for (const Advice& advice : adviseOnRange(recording, kAllTime))
    items += fmt::format("<li><b>{}.</b> {}\n", escaped(advice.title), escaped(advice.evidence));
  const std::vector<NamedTally> kernels = recording.totals().kernels();
  for (const NamedTally& named : std::span(kernels).first(std::min<std::size_t>(kernels.size(), 5))) {
    const wire::KernelInfo* kernel = recording.kernel(named.name);
    for (const Advice& advice : kernel ? adviseOnKernel(recording, *kernel) : std::vector<Advice>())
      items += fmt::format("<li><b>{}: {}.</b> {}\n",
                           escaped(readableName(named.name).substr(0, readableName(named.name).find('<'))),
                           escaped(advice.title), escaped(advice.evidence));
  }
  return items.empty()
             ? ""
             : "<h2>Advice</h2><p>For the whole run, and its five longest kernels.</p><ul>" + items + "</ul>\n";
}

}  // namespace

std::string htmlReport(const Recording& recording) {
  const wire::RunInfo& run = recording.run();
  const Totals& totals = recording.totals();
  const Tally kernels = totals.ofKind(wire::EventType::KERNEL);
  const Tally copies = totals.ofKind(wire::EventType::COPY);
  std::string title = run.title();
  if (isProgramTrace(run) && run.settings().contains("files")) title = run.settings().at("files") + ": " + title;
  std::ranges::replace(title, '\n', ' ');
  std::string html = fmt::format(
      "{0}<title>{1}</title><h1>{1}</h1>\n<p>Recorded{2}. {3} launches took {4}; {5} copies moved {6}; {7} records "
      "were lost.</p>\n",
      kReportHead, escaped(title), run.device().name().empty() ? "" : " on " + escaped(run.device().name()),
      kernels.count, durationText(kernels.totalNs), copies.count, engine::bytesText(copies.bytes),
      totals.recordsLost());
  if (const std::uint64_t omitted = recording.eventsOmitted(); omitted > 0)
    html += fmt::format("<p>{} events were kept as totals only, and are in nothing below.</p>\n", omitted);
  for (const std::string& remark : recording.remarks()) html += "<p>" + escaped(remark) + "</p>\n";
  if (const auto whole = recording.events().extent()) html += overview(recording, *whole);
  const std::vector<NameStatistics> names = statisticsByName(recording, kAllTime);
  const auto others = std::ranges::find_if_not(names, isDeviceWork, &NameStatistics::kind);
  return html + deviceTable(recording) + adviceList(recording) + nameTable(recording, {names.begin(), others}, "Kernels and copies")
         + nameTable(recording, {others, names.end()}, "Calls and ranges")
         + "<p>Histograms run from the least duration to the most, on a logarithmic scale. Made by Isobar " ISOBAR_VERSION ".</p></html>\n";
}

}  // namespace isobar::profiler
