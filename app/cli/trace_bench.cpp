#include "app/cli/trace_bench.h"

#include <fmt/os.h>
#include <malloc.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "engine/core/clock.h"
#include "engine/core/installation.h"
#include "engine/core/temporary_folder.h"
#include "engine/exec/noise.h"
#include "profiler/formats/trace_emitter.h"
#include "profiler/formats/traces.h"

namespace isobar::app {
namespace {

/// An operator of a training loop, within a module and a step, with its launch and its kernel.
struct MadeUpOperator {
  int number;
  int stream;
  profiler::TimeSpan host;
  profiler::TimeSpan call;
  profiler::TimeSpan kernel;

  std::string name() const { return fmt::format("aten::operator_{}", number % 40); }
  std::string kernelName() const {
    return fmt::format(
        "void at::native::vectorized_elementwise_kernel<4, at::native::Functor{0}<float>, std::array<char*, 3ul> "
        ">(int, at::native::Functor{0}<float>, std::array<char*, 3ul>)",
        number % 150);
  }
  std::uint32_t blocks() const { return 1 + 37 * number; }
};

class MadeUpTraining {
 public:
  explicit MadeUpTraining(unsigned seed) : random_(seed) {}

  MadeUpOperator next() {
    const auto about = [this](double ns) { return std::llround(ns * noise_(random_)); };
    MadeUpOperator made{count_ % 600, count_ % 600 % 7 < 4 ? 0 : count_ % 600 % 7 - 3};
    ++count_;
    made.host.startNs = hostNs_ + about(3000);
    made.call.startNs = made.host.startNs + about(4000);
    made.call.endNs = made.call.startNs + about(4500);
    made.host.endNs = hostNs_ = made.call.endNs + about(1500);
    std::int64_t& freeNs = streamNs_[made.stream];
    made.kernel.startNs = std::max(freeNs + about(1000), made.call.endNs + about(2000));
    made.kernel.endNs = freeNs = made.kernel.startNs + about(1500 + 30.0 * (made.number * 7919 % 1000));
    return made;
  }

 private:
  std::mt19937 random_;
  std::lognormal_distribution<double> noise_{0, 0.2};
  int count_ = 0;
  std::int64_t hostNs_ = 0;
  std::array<std::int64_t, 4> streamNs_{};
};

void writeMadeUpCapture(const std::filesystem::path& path, std::uint64_t events, unsigned seed) {
  profiler::CaptureWriter writer(path, engine::Overwrite::Refuse);
  profiler::TraceEmitter emitter([&](wire::Record&& record) { writer.write(record); });
  profiler::ProgramTrace trace(emitter.types(), 0);
  trace.gpus[0] = {"Made-up GPU", "9.0", 132};
  MadeUpTraining training(seed);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> types;
  const std::uint32_t launch = trace.type(wire::EventType::API_CALL, "cudaLaunchKernel");
  const auto operators = static_cast<std::int64_t>((events + 2) / 3);
  bool hasBegun = false;
  for (std::int64_t count = 1; count <= operators; ++count) {
    const MadeUpOperator made = training.next();
    if (made.number == std::ssize(types))
      types.emplace_back(trace.type(wire::EventType::SPAN, made.name()),
                         trace.kernelType(made.kernelName(), {{made.blocks(), 1, 1}, {128, 1, 1}, 32}));
    const std::uint32_t thread = trace.threadRow(1, 1 + made.number / 300);
    trace.add({thread, types[made.number].first, made.host.startNs, made.host.endNs});
    trace.add({thread, launch, made.call.startNs, made.call.endNs, 0, count});
    trace.add({trace.streamRow(1, 0, 7 + made.stream), types[made.number].second, made.kernel.startNs,
               made.kernel.endNs, 0, count});
    if (count % 100'000 != 0 && count != operators) continue;
    if (!std::exchange(hasBegun, true)) {
      wire::RunInfo run;
      run.set_title("A made-up training loop");
      emitter.begin(run, std::array<const profiler::ProgramTrace*, 1>{&trace});
    }
    emitter.emitEvents(trace, 0);
  }
  emitter.emitKernels();
  writer.finish();
}

/// Laid out as Kineto does it, with its arguments and flows.
void writeMadeUpKineto(const std::filesystem::path& path, int operators, unsigned seed) {
  fmt::ostream file = fmt::output_file(path.string());
  const auto time = [](std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); };
  constexpr std::int64_t kBaseNs = 6'520'618'853'487'683;
  const auto event = [&](const char* category, const std::string& name, int process, int thread,
                         profiler::TimeSpan span, const std::string& arguments) {
    file.print(
        "  {{\n    \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n    \"ts\": {}, "
        "\"dur\": {},\n    \"args\": {{\n      {}\n    }}\n  }},\n",
        category, name, process, thread, time(kBaseNs + span.startNs), time(span.endNs - span.startNs), arguments);
  };
  const auto flow = [&](char phase, int id, int process, int thread, std::int64_t ns) {
    file.print(
        "  {{\n    \"ph\": \"{}\", \"id\": {}, \"pid\": {}, \"tid\": {}, \"ts\": {},\n    \"cat\": \"ac2g\", \"name\": "
        "\"ac2g\"\n  }},\n",
        phase, id, process, thread, time(kBaseNs + ns));
  };
  file.print("{{\n  \"schemaVersion\": 1,\n  \"traceEvents\": [\n");
  MadeUpTraining training(seed);
  for (int id = 1; id <= operators; ++id) {
    const MadeUpOperator made = training.next();
    event(
        "cpu_op", made.name(), 851, 851, made.host,
        fmt::format(
            R"("External id": {0}, "Record function id": 0, "Sequence number": {0}, "Fwd thread id": 0, "Ev Idx": {0})",
            id));
    event(
        "kernel", made.kernelName(), 0, 7 + made.stream, made.kernel,
        fmt::format(
            R"("External id": {0}, "queued": 0, "device": 0, "context": 1, "stream": {1}, "correlation": {0}, "registers per thread": 32, "shared memory": 0, )"
            R"("blocks per SM": 2.370370, "warps per SM": 37.925926, "grid": [{2}, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %": 59)",
            id, 7 + made.stream, made.blocks()));
    flow('f', id, 0, 7 + made.stream, made.kernel.startNs);
    event("cuda_runtime", "cudaLaunchKernel", 851, 851, made.call,
          fmt::format(R"("External id": {0}, "cbid": 211, "correlation": {0})", id));
    flow('s', id, 851, 851, made.call.startNs);
  }
  file.print(
      "  {{\"name\": \"process_name\", \"ph\": \"M\", \"pid\": 851, \"args\": {{\"name\": \"python\"}}}}\n  ]\n}}\n");
}

double secondsToLoad(const std::filesystem::path& path, profiler::Recording& recording) {
  recording = profiler::Recording();
  malloc_trim(0);
  const std::int64_t startNs = engine::nowNs();
  profiler::loadTraces(std::array{path}, recording);
  return 1e-9 * static_cast<double>(engine::nowNs() - startNs);
}

double residentBytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

/// What a shell command prints, as JSON; discarded if it prints none. It knows the path as $SUBJECT.
nlohmann::json askCommand(const std::string& command, const std::filesystem::path& path) {
  setenv("SUBJECT", path.c_str(), 1);
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen((command + " 2>/dev/null").c_str(), "r"), pclose);
  return pipe ? nlohmann::json::parse(pipe.get(), nullptr, false) : nlohmann::json();
}

}  // namespace

std::vector<engine::BenchResult> benchTraces(std::uint64_t events, unsigned seed) {
  const engine::TemporaryFolder folder;
  const std::filesystem::path capture = folder.path() / "made-up.isobar";
  const std::string size = fmt::format("{:g} million events", 1e-6 * static_cast<double>(events));
  writeMadeUpCapture(capture, events, seed);
  malloc_trim(0);
  const double before = residentBytes();
  profiler::Recording recording;
  std::vector<double> seconds{secondsToLoad(capture, recording)};
  const auto count = static_cast<double>(recording.events().size());
  const double held = residentBytes() - before;
  while (seconds.size() < 3) seconds.push_back(secondsToLoad(capture, recording));
  recording = profiler::Recording();
  const engine::Timing opening = engine::summarise(seconds);
  std::vector<engine::BenchResult> results{
      {"Open " + size, "s", false, opening.seconds, opening.noise},
      {"In memory", "bytes/event", false, held / count},
      {"On disk", "bytes/event", false, static_cast<double>(file_size(capture)) / count}};

  setenv("WINDOW", engine::programNamed("isobar-ui").c_str(), 1);
  if (const nlohmann::json window = askCommand(R"("$WINDOW" --size 1920x1080 --bench "$SUBJECT")", capture);
      window.is_object()) {
    for (const nlohmann::json& figure : window.at("results"))
      results.push_back({figure.at("name"), figure.at("unit"), false, figure.at("ours")});
  }

  const std::filesystem::path kineto = folder.path() / "made-up.json";
  writeMadeUpKineto(kineto, 200'000, seed);
  std::vector<double> ours;
  std::vector<double> python;
  for (int repeat = 0; repeat < 3; ++repeat) {
    ours.push_back(secondsToLoad(kineto, recording));
    const nlohmann::json peer = askCommand(
        R"py(python3 -c 'import json, sys, time; t = time.monotonic(); d = json.load(open(sys.argv[1])); print(time.monotonic() - t)' "$SUBJECT")py",
        kineto);
    if (peer.is_number()) python.push_back(peer);
  }
  const double megabytes = 1e-6 * static_cast<double>(file_size(kineto));
  const engine::Timing import = engine::summarise(ours);
  results.push_back({fmt::format("Import {:.0f} MB of Kineto JSON", megabytes), "MB/s", true,
                     megabytes / import.seconds, import.noise,
                     python.empty() ? 0 : megabytes / engine::summarise(python).seconds, "Python's json.load"});
  return results;
}

}  // namespace isobar::app
