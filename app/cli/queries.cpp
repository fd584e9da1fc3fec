// The commands that only report: devices and occupancy.

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "engine/core/text.h"
#include "profiler/session/describe.h"

namespace isobar::app {

void devicesCommand(bool json) {
  const engine::DeviceList list = engine::findDevices();
  Report report;
  std::vector<std::vector<std::string>> rows{{"Device", "Choose with", "Parallel units", "Memory", "Capability"}};
  for (const engine::Device& found : list.devices) {
    const wire::Device device = profiler::describe(found);
    const bool isGpu = found.backend == engine::Backend::Cuda;
    Json entry{{"name", device.name()},
               {"backend", device.backend()},
               {"units", device.units()},
               {"memory_bytes", device.memory_bytes()}};
    if (isGpu) entry.update({{"gpu", device.index()}, {"architecture", device.architecture()}});
    report.json["devices"].push_back(entry);
    rows.push_back({device.name(), isGpu ? fmt::format("--gpu {}", device.index()) : "--backend " + device.backend(),
                    fmt::format("{} {}{}", device.units(), isGpu ? "SM" : "thread", device.units() == 1 ? "" : "s"),
                    engine::bytesText(device.memory_bytes()), device.architecture()});
  }
  if (!list.whyNoGpu.empty()) rows[0].back().clear();
  report.addTable(rows);
  if (!list.whyNoGpu.empty()) {
    report.json["why_no_gpu"] = list.whyNoGpu;
    report.addLine(list.whyNoGpu);
  }
  report.print(json);
}

namespace {

/// What the sources leave open about the limits that a result rests on; empty when nothing.
std::string doubtSentence(profiler::Doubt doubt) {
  switch (doubt) {
    case profiler::Doubt::RegistersPerBlock:
      return "That one block may take all 65536 registers is unconfirmed; one source allows it 32768.";
    case profiler::Doubt::BlocksAndShared:
      return "This takes 24 blocks and 100 KiB from NVIDIA's headers; its tuning guide gives 32 and 128 KB.";
    case profiler::Doubt::SharedUnit:
      return "That LDS is given out in units of 512 bytes is unconfirmed.";
    case profiler::Doubt::None:
      break;
  }
  return {};
}

}  // namespace

void occupancyCommand(const OccupancyOptions& options, bool json) {
  const profiler::Architecture& sm = profiler::architecture(options.architecture);
  const profiler::Occupancy result =
      profiler::theoreticalOccupancy(sm, {options.block, options.registers, options.shared});
  Report report;
  report.json = {{"architecture", sm.name()},           {"family", sm.family},
                 {"blocks_per_sm", result.blocksPerSm}, {"warps_per_sm", result.warpsPerSm},
                 {"occupancy", result.fraction},        {"limited_by", profiler::limiterName(result.limiter)}};
  const auto names = sm.isAmd() ? std::array{"waves", "VGPRs", "LDS", "workgroups"}
                                : std::array{"warps", "registers", "shared memory", "blocks"};
  std::string limits;
  for (std::size_t resource = 0; resource < names.size(); ++resource) {
    const std::optional<int> blocks = result.resources[resource].blocks;
    auto& entry = report.json["limits"][std::string(profiler::limiterName(static_cast<profiler::Limiter>(resource)))];
    if (!blocks) continue;
    entry = *blocks;
    limits += fmt::format("{}{} by {}", limits.empty() ? "" : ", ", *blocks, names[resource]);
  }
  const char* unit = !sm.isAmd() ? "multiprocessor" : sm.isWorkgroupProcessor ? "workgroup processor" : "compute unit";
  report.addLine(fmt::format("Calculated for {}: {:.1f}% occupancy, limited by {}.", sm.title(), 100 * result.fraction,
                             names[static_cast<int>(result.limiter)]));
  report.addLine(fmt::format("A {} holds {} such {}{}: {} of its {} {}.", unit, result.blocksPerSm,
                             sm.isAmd() ? "workgroup" : "block", result.blocksPerSm == 1 ? "" : "s", result.warpsPerSm,
                             sm.warps, names.front()));
  report.addLine(fmt::format("There is room for {}.", limits));
  if (const std::string doubt = doubtSentence(sm.doubt); !doubt.empty()) {
    report.json["unconfirmed"] = doubt;
    report.addLine(doubt);
  }
  report.print(json);
}

}  // namespace isobar::app
