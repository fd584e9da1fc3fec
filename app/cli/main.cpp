#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/exit_code.h"
#include "engine/registry.h"

namespace isobar::app {
namespace {

/// Accepts a number within bounds, and refuses anything else, NaN too, in a sentence.
CLI::Validator between(double least, double most) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool isLegal = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
            return isLegal ? std::string()
                           : fmt::format("it must be a number from {} to {}, not '{}'", least, most, text);
          },
          ""};
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "Isobar " ISOBAR_VERSION);
    app_.footer("Example:\n  isobar run olam --days 10 -o storm.isobar\n\nThe window is isobar-ui.");
    app_.require_subcommand(0, 1);
    addCommand(app_, "devices", "List the GPUs and CPU back ends", "isobar devices --json",
               [this] { devicesCommand(json_); });
    addRun();
    addCommand(app_, "stats", "Summarise a capture", "isobar stats storm.isobar",
               [this] { statsCommand(file_, json_); })
        .add_option("file", file_, "A .isobar capture")
        ->required();
    addOccupancy();
    addBench();
    app_.add_subcommand("serve", "Be the window's worker, on standard input and output")
        ->footer("Example (isobar-ui runs it for you):\n  isobar serve")
        ->callback(serveCommand);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (app_.get_subcommands().empty()) fmt::print("{}", app_.help());
      return 0;
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      throw engine::InputError(fmt::format("{}; see --help.", error.what()));
    }
  }

 private:
  CLI::App& addCommand(CLI::App& parent, const std::string& name, const std::string& summary,
                       const std::string& example, std::function<void()> action) {
    CLI::App& command =
        *parent.add_subcommand(name, summary)->footer("Example:\n  " + example)->callback(std::move(action));
    command.add_flag("--json", json_, "Print one JSON object");
    return command;
  }

  static void addDeviceOptions(CLI::App& command, DeviceOptions& device) {
    command.add_option("--backend", device.backend, "auto (a GPU if there is one), cuda, openmp or serial");
    command.add_option("--gpu", device.gpu, "Which GPU, as `isobar devices` numbers them");
  }

  void addRun() {
    CLI::App& run = *app_.add_subcommand("run", "Run a workload, and optionally record it");
    run.footer("Example:\n  " + engine::workloadTypes().front().example)->allow_extras();
    run.callback([&run] {
      const std::vector<std::string> unknown = run.remaining();
      if (run.get_subcommands().empty()) engine::workloadType(unknown.empty() ? "" : unknown.front());
    });
    for (const engine::WorkloadType& type : engine::workloadTypes()) {
      CLI::App& command = addCommand(run, type.name, type.summary, type.example, [this, &type, &run] {
        if (run.remaining_size() > 0) throw CLI::ExtrasError(run.remaining());
        run_.workload = type.name;
        runCommand(run_, json_);
      });
      command.allow_extras(false);
      for (const engine::Parameter& parameter : type.parameters) addParameter(command, parameter);
      addRunOptions(command);
    }
  }

  void addParameter(CLI::App& command, const engine::Parameter& parameter) {
    const auto keep = [this, &parameter](const std::string& value) { run_.settings[parameter.name] = value; };
    command.add_option_function<std::string>("--" + parameter.name, keep, parameter.help)
        ->type_name(parameter.choices.empty() ? "NUMBER" : fmt::format("{}", fmt::join(parameter.choices, "|")))
        ->default_str(parameter.fallback);
  }

  void addRunOptions(CLI::App& command) {
    auto* steps = command.add_option("--steps", run_.steps, "Steps to run")->check(between(0, 1e15));
    command.add_option("--days", run_.days, "Model days to run, rounded up to whole steps")
        ->check(between(0, 1e6))
        ->excludes(steps);
    addDeviceOptions(command, run_.device);
    command.add_option("--block", run_.blocks, "A kernel's block shape, or its tile size on a CPU")
        ->type_name("KERNEL=X[xY]");
    command.add_flag("--trace", run_.trace, "Report each kernel's time (-o and --counters imply it)");
    command.add_flag("--counters", run_.counters, "Report each kernel's achieved occupancy and DRAM bytes");
    auto* output = command.add_option("-o,--output", run_.output, "Record a capture")->type_name("FILE.isobar");
    command.add_flag("--force", run_.force, "Replace the capture if it exists");
    command.add_option("--field", run_.fields, "A slice to record; by default the first two fields at level 1")
        ->type_name("NAME[:LEVEL]")
        ->needs(output);
    command
        .add_option("--frame-every", run_.frameEvery, "Steps between recorded frames; by default a fortieth of the run")
        ->check(between(1, 1e15))
        ->needs(output);
  }

  void addOccupancy() {
    CLI::App& command = addCommand(app_, "occupancy", "Calculate theoretical occupancy, with no GPU",
                                   "isobar occupancy --arch 9.0 --block 256 --registers 32 --shared 0",
                                   [this] { occupancyCommand(occupancy_, json_); });
    command.add_option("--arch", occupancy_.architecture, "Compute capability")->required();
    command.add_option("--block", occupancy_.block, "Threads in a block")->required();
    command.add_option("--registers", occupancy_.registers, "Registers of a thread")->capture_default_str();
    command.add_option("--shared", occupancy_.shared, "Bytes of shared memory of a block")
        ->check(between(0, 1e15))
        ->capture_default_str();
  }

  void addBench() {
    CLI::App& command = addCommand(app_, "bench", "Time the workloads and the profiler, beside their peers",
                                   "isobar bench fft", [this] { benchCommand(suite_, device_, json_); });
    std::vector<std::string> suites{"profiler"};
    for (const engine::WorkloadType& type : engine::workloadTypes()) suites.push_back(type.name);
    command.add_option("suite", suite_, "One suite; by default all")->check(CLI::IsMember(suites));
    addDeviceOptions(command, device_);
  }

  CLI::App app_{"Runs an atmosphere and FFTs on a GPU or CPU, and profiles their kernels.", "isobar"};
  bool json_ = false;
  RunOptions run_;
  OccupancyOptions occupancy_;
  DeviceOptions device_;
  std::string file_;
  std::string suite_;
};

}  // namespace
}  // namespace isobar::app

int main(int argc, char** argv) {
  return isobar::engine::exitCodeOf("isobar", [&] { return isobar::app::CommandLine().run(argc, argv); });
}
