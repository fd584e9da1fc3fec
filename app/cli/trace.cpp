#include <fmt/core.h>

#include <regex>

#include "app/cli/child_program.h"
#include "app/cli/commands.h"
#include "app/cli/summary.h"
#include "engine/core/clock.h"
#include "engine/core/installation.h"
#include "engine/core/temporary_folder.h"
#include "profiler/capture/capture_file.h"
#include "profiler/formats/trace_emitter.h"
#include "profiler/inject/spool_reader.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

std::string injectionLibrary() {
  const std::filesystem::path path = engine::installed("lib/isobar/libisobar-inject.so");
  if (!ISOBAR_HAS_CUDA) throw engine::RunError("This build has no CUDA back end, so it cannot trace a program.");
  if (!exists(path))
    throw engine::RunError(fmt::format("Tracing a program needs {}, which is missing.", path.string()));
  return path;
}

/// Carries a program's records from its spools to the summary and the capture.
class ProgramRecorder {
 public:
  ProgramRecorder(const std::string& program, const std::string& output, engine::Overwrite overwrite) {
    if (!output.empty()) capture_.emplace(output, overwrite);
    run_.set_title(profiler::asUtf8(std::filesystem::path(program).filename().string()));
    run_.set_clock_origin_ns(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
  }

  std::map<std::string, std::string> environment(const TraceOptions& options) const {
    const auto after = [this](double seconds) { return std::to_string(originNs_ + std::llround(1e9 * seconds)); };
    return {{"CUDA_INJECTION64_PATH", library_},
            {"NVTX_INJECTION64_PATH", library_},
            {profiler::kSpoolVariable, folder_->path()},
            {profiler::kTraceFromVariable, after(options.start)},
            {profiler::kTraceUntilVariable, after(options.start + options.duration)}};
  }

  /// Returns whether more is waiting.
  bool carry() {
    const bool hasMore = spools_.read();
    // The capture begins by naming its GPU.
    if (hasBegun_ || spools_.hasDeviceWork() || trace_.size() > 1'000'000) emitNew();
    return hasMore;
  }

  Report finish(const std::string& howItEnded) {
    while (carry()) continue;
    spools_.finish();
    if (!howItEnded.empty()) trace_.remarks.insert(trace_.remarks.begin(), howItEnded);
    if (!spools_.hasProcesses()) trace_.remarks.emplace_back("It never started CUDA, so there was nothing to trace.");
    emitNew();
    emitter_.emitKernels();
    emitter_.emitRemarks(trace_);
    if (capture_) capture_->finish();
    folder_.reset();
    return summary_.report(false);
  }

 private:
  void emitNew() {
    if (!std::exchange(hasBegun_, true)) {
      emitter_.begin(run_, std::array<const profiler::ProgramTrace*, 1>{&trace_});
      if (capture_) capture_->publish();
    }
    const bool hasNews = trace_.size() > 0;
    emitter_.emitEvents(trace_, originNs_);
    if (!hasNews || engine::nowNs() < describeAtNs_) return;
    emitter_.emitKernels();
    describeAtNs_ = engine::nowNs() + 1'000'000'000;
  }

  const std::string library_ = injectionLibrary();
  const std::int64_t originNs_ = engine::nowNs();
  std::optional<profiler::CaptureWriter> capture_;
  std::optional<engine::TemporaryFolder> folder_{std::in_place};
  wire::RunInfo run_;
  Summary summary_;
  profiler::TraceEmitter emitter_{[this](wire::Record&& record) {
    summary_.add(record);
    if (capture_) capture_->write(record);
  }};
  profiler::ProgramTrace trace_{emitter_.types(), 0};
  profiler::SpoolReader spools_{folder_->path(), trace_};
  std::int64_t describeAtNs_ = 0;
  bool hasBegun_ = false;
};

}  // namespace

int traceCommand(const TraceOptions& options, const WorkloadOptions& files, bool json) {
  if (options.command.empty())
    throw engine::InputError("Give the program after --, as in `isobar trace -- python train.py`.");
  // If recording fails, the recorder goes first. Its folder goes with it, which stops the tracing; the program runs on.
  std::optional<ChildProgram> program;
  ProgramRecorder recorder(options.command[0],
                           std::regex_replace(files.output, std::regex("%p"), std::to_string(getpid())),
                           files.overwrite());
  program.emplace(options.command, recorder.environment(options), json);
  while (!program->hasEnded(recorder.carry() ? 0 : 100)) continue;
  const Report report = recorder.finish(program->howItEnded());
  report.print(json, json ? stdout : stderr);
  return program->passOnEnd();
}

}  // namespace isobar::app
