#include "engine/transfer/study.h"

#include <fmt/core.h>

#include <set>

#include "engine/core/error.h"
#include "engine/exec/timing.h"
#include "engine/transfer/link.h"
#include "engine/transfer/pipeline.h"
#include "engine/transfer/round_trips.h"

namespace isobar::engine::transfer {
namespace {

constexpr std::size_t kMostBytes = 256 << 20;

/// By the wall clock, from the call until the work is known to be done.
std::vector<Timing> timeByHost(const std::vector<std::function<void()>>& contenders, double budgetSeconds) {
  return timeInterleaved(*Executor::create(chooseDevice("serial")), contenders,
                         {.sampleSeconds = 5e-4, .budgetSeconds = budgetSeconds});
}

/// Of a whole step that has been checked, and of some of its parts alone.
std::vector<Timing> timeParts(const Device& device, const PipelineOptions& options, std::span<const unsigned> parts) {
  const auto gpu = Executor::create(device);
  const auto pipeline = makePipeline(*gpu, options);
  pipeline->finalMetrics();
  std::vector<std::function<void()>> contenders;
  for (const unsigned part : parts) {
    contenders.emplace_back([&, part] {
      pipeline->queue(part);
      gpu->synchronize();
    });
  }
  return timeByHost(contenders, 0.05);
}

/// Each takes least time alone in one piece.
std::vector<Timing> timeAlone(const Device& device, PipelineOptions options) {
  options.chunks = 1;
  return timeParts(device, options, std::array<unsigned, 3>{kUpload, kCompute, kDownload});
}

void studyOverlap(const Device& device, PipelineOptions options, const std::function<void(const Curve&)>& sink) {
  const auto bytes = static_cast<double>(options.mebibytes << 20);
  const std::vector<Timing> alone = timeAlone(device, options);
  for (std::size_t part = 0; part < alone.size(); ++part) {
    if (options.memory != Memory::Mapped || part == 1)
      sink({Curve::Overlap, std::array{"upload", "compute", "download"}[part], "", {{1, alone[part].seconds, bytes}}});
  }
  Curve whole{Curve::Overlap, "step", fmt::format("{} stream{}", options.streams, options.streams == 1 ? "" : "s")};
  for (const int chunks : std::set{1, 2, 4, 8, 16, 32, 64, 128, options.chunks}) {
    options.chunks = chunks;
    whole.points.push_back(
        {1.0 * chunks, timeParts(device, options, std::array<unsigned, 1>{kWholeStep}).front().seconds, bytes});
  }
  sink(whole);
}

void benchOverlap(const Device& device, const std::string& kind, const PipelineOptions& options,
                  std::vector<BenchResult>& results) {
  const std::vector<Timing> steps =
      timeParts(device, options, std::array<unsigned, 2>{kWholeStep, kUpload | kDownload});
  const double longest = std::ranges::max(timeAlone(device, options), {}, &Timing::seconds).seconds;
  for (const auto& [peer, name] : {std::pair{longest, "the longest of its three parts"},
                                   {steps[1].seconds, "its copies alone, both ways at once"}})
    results.push_back(
        {"an overlapped step " + kind, "µs", false, 1e6 * steps[0].seconds, steps[0].noise, 1e6 * peer, name});
}

}  // namespace

void studyLink(const Device& device, const Settings& settings, const std::function<void(const Curve&)>& sink) {
  if (device.backend != Backend::Cuda) throw InputError("The link can be measured only with a GPU.");
  const auto gpu = Executor::create(device);
  for (std::size_t memory = 0; memory < kMemoryNames.size(); ++memory) {
    Link link(*gpu, static_cast<Memory>(memory), kMostBytes);
    for (const Direction direction : {Direction::ToGpu, Direction::ToHost, Direction::Both}) {
      Curve curve{Curve::Transfer, kMemoryNames[memory], kDirectionNames[static_cast<int>(direction)]};
      for (std::size_t bytes = 16; bytes <= kMostBytes; bytes *= 4) {
        link.check(direction, bytes);
        const auto size = static_cast<double>(bytes);
        const double seconds = timeByHost({[&] { link.move(direction, bytes); }}, 0).front().seconds;
        curve.points.push_back({size, seconds, direction == Direction::Both ? 2 * size : size});
      }
      sink(curve);
    }
  }
  for (const auto& [name, seconds] : timeRoundTrips(*gpu)) sink({Curve::RoundTrip, name, "", {{1, seconds, 1}}});
  studyOverlap(device, PipelineOptions(settings), sink);
}

std::vector<BenchResult> benchLink(const Device& device, unsigned /*seed*/) {
  std::vector<BenchResult> results;
  if (device.backend != Backend::Cuda) return results;
  const auto gpu = Executor::create(device);
  for (const Memory memory : {Memory::Pinned, Memory::Staged}) {
    Link link(*gpu, memory, kMostBytes);
    for (const Direction direction : {Direction::ToGpu, Direction::ToHost}) {
      link.check(direction, kMostBytes);
      const auto times =
          timeByHost({[&] { link.move(direction, kMostBytes); }, [&] { link.moveBare(direction, kMostBytes); }}, 0.5);
      results.push_back({fmt::format("256 MiB, {}, to the {}", kMemoryNames[static_cast<int>(memory)],
                                     direction == Direction::ToGpu ? "GPU" : "host"),
                         "GB/s", true, 1e-9 * kMostBytes / times[0].seconds, times[0].noise,
                         1e-9 * kMostBytes / times[1].seconds, "cudaMemcpy of the same memory"});
    }
  }
  benchOverlap(device, "of 128 MiB", {}, results);
  PipelineOptions options;
  options.rounds *= 2;
  benchOverlap(device, "with twice the work", options, results);
  options = {};
  options.mebibytes = 1024;
  options.chunks = 64;
  benchOverlap(device, "of 1 GiB in 64 chunks", options, results);
  const auto trips = timeRoundTrips(*gpu);
  for (const auto& [name, seconds] : std::span(trips).subspan(1))
    results.push_back(
        {"a round trip by " + name, "µs", false, 1e6 * seconds, 0, 1e6 * trips[0].second, "a launch and a wait"});
  return results;
}

}  // namespace isobar::engine::transfer
