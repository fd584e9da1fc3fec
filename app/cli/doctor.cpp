// `isobar doctor` tries each thing that Isobar takes from the system, and gives the remedy for what fails.

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/worker/launcher.h"
#include "engine/core/error.h"
#include "engine/core/installation.h"
#include "engine/core/optional_libraries.h"
#include "engine/registry.h"
#include "profiler/session/session.h"

namespace isobar::app {
namespace {

class Examination {
 public:
  /// `attempt` says what it found, or throws the cause and its remedy.
  bool check(const std::string& name, const std::function<std::string()>& attempt) {
    try {
      add(name, "ok", attempt());
      return true;
    } catch (const std::exception& error) {
      add(name, "failed", error.what());
      return false;
    }
  }

  void skip(const std::string& name, const std::string& why) { add(name, "skipped", why); }

  Report report;

 private:
  void add(const std::string& name, const std::string& state, const std::string& finding) {
    report.json["checks"].push_back({{"name", name}, {"state", state}, {"finding", finding}});
    report.addLine(fmt::format("{:<10}{:<9}{}", name, state, finding));
  }
};

std::string loaded(std::initializer_list<engine::OptionalLibrary> libraries) {
  std::vector<std::string> paths;
  for (const engine::OptionalLibrary& library : libraries) paths.push_back(engine::SharedLibrary(library).path());
  return std::filesystem::path(paths.front()).lexically_normal();
}

std::string unless(const std::string& problem, const std::string& finding) {
  if (!problem.empty()) throw engine::RunError(problem);
  return finding;
}

void examineGpu(Examination& examination, int gpu) {
  std::optional<profiler::Session> session;
  const bool hasGpu = examination.check("Driver", [&] {
    const engine::DeviceList found = engine::findDevices();
    if (ISOBAR_HAS_CUDA && found.driverCuda.empty())
      throw engine::RunError(found.whyNoGpu + " If this computer has an NVIDIA card, install its driver.");
    const engine::Device device = engine::chooseDevice("cuda", gpu);
    const engine::WorkloadType& type = engine::workloadType("olam");
    session.emplace(device, type, engine::Settings(type.parameters, {{"nxp", "4"}}),
                    profiler::SessionOptions{.keepHistory = false, .useTuned = false});
    session->advance(1);
    return fmt::format("It supports CUDA {}, and the model runs on {}.", found.driverCuda, device.name);
  });
  const bool hasToolkit = examination.check("Toolkit", [] {
    return "CUPTI, NVRTC, nvJitLink and cuFFT load; CUPTI is "
           + loaded({engine::kCupti, engine::kNvrtc, engine::kJitLink, engine::kCufft});
  });
  const bool isTraced = hasGpu && session->info().why_untraced().empty();
  if (isTraced || (hasGpu && hasToolkit)) {
    examination.check("Tracing",
                      [&] { return unless(session->info().why_untraced(), "No other profiler is attached."); });
  } else {
    examination.skip("Tracing", "It needs the driver and the toolkit.");
  }
  if (!isTraced) return examination.skip("Counters", "They need tracing.");
  examination.check("Counters", [&] {
    return unless(session->measure("winds").counters().why_unavailable(), "This user may read them.");
  });
}

}  // namespace

void doctorCommand(int gpu, bool json) {
  Examination examination;
  examineGpu(examination, gpu);
  if (const std::filesystem::path window = engine::programNamed("isobar-ui"); exists(window)) {
    examination.check("OpenGL", [&] {
      const std::string line = outputOf({window, "--opengl"});
      return line.substr(0, line.find('\n'));
    });
  } else {
    examination.skip("OpenGL", "This installation has no window.");
  }
  examination.check("MPI", [] {
    const std::string library = loaded({engine::kOpenMpi, engine::kMetis});
    outputOf(commandOnRanks(2, {"run", "olam", "--nxp", "4", "--steps", "1", "--backend", "serial"}));
    return "Two ranks run the model, with " + library;
  });
  examination.check("NetCDF", [] { return loaded({engine::kNetcdf}); });
  examination.check("FFTW", [] { return loaded({engine::kFftwSingle, engine::kFftwDouble}); });
  examination.report.print(json);
}

}  // namespace isobar::app
