#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "app/cli/commands.h"
#include "app/cli/self_description.h"
#include "app/cli/set_up.h"
#include "app/worker/launcher.h"
#include "app/worker/serve.h"
#include "app/worker/supervisor.h"
#include "engine/core/error.h"
#include "engine/core/exit_code.h"
#include "engine/core/suffix.h"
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
  /// `isobar run FILE.toml`, and likewise `tune`, `ladder` and `scale`, stand for the file's workload, with its
  /// settings as defaults.
  explicit CommandLine(const std::vector<std::string>& words) : typed_(words), words_(words) {
    if (words_.size() > 1
        && (words_[0] == "run" || words_[0] == "tune" || words_[0] == "ladder" || words_[0] == "scale")
        && engine::namesToml(words_[1])) {
      experiment_ = loadExperiment(words_[1]);
      words_[1] = experiment_->workload;
    }
    if (const auto dashes = std::ranges::find(words_, "--"); dashes != words_.end() && words_[0] == "trace") {
      trace_.command.assign(dashes + 1, words_.end());
      words_.erase(dashes, words_.end());
    }
    app_.set_version_flag("--version", "Isobar " ISOBAR_VERSION);
    app_.footer("Example:\n  isobar run olam --days 10 -o storm.isobar\n\nThe window is isobar-ui.");
    app_.require_subcommand(0, 1);
    addCommand(app_, "devices", "List the GPUs and CPU back ends", "isobar devices --json",
               [this] { devicesCommand(json_); });
    addCommand(app_, "doctor", "Check the driver, the toolkit, counters, OpenGL and MPI, and give remedies",
               "isobar doctor", [this] { doctorCommand(device_.gpu, json_); })
        .add_option("--gpu", device_.gpu, "Which GPU, as `isobar devices` numbers them");
    addForEachWorkload(
        "run", "Run a workload or an experiment file, and optionally record it",
        engine::workloadTypes().front().example + "\n  isobar run experiment.toml --history history.nc",
        [this] { runCommand(workload_, run_, json_); }, &CommandLine::addRunOptions);
    addForEachWorkload(
        "tune", "Find a workload's fastest block shapes, and keep them for later runs",
        "isobar tune olam --nxp 66 --export trials.csv", [this] { tuneCommand(workload_, tune_, json_); },
        &CommandLine::addTuneOptions);
    addForEachWorkload(
        "ladder", "Check and time each variant of a workload, from the serial one to the fastest",
        "isobar ladder olam --nxp 66", [this] { ladderCommand(workload_, run_, json_); },
        &CommandLine::addLadderOptions);
    addForEachWorkload(
        "scale", "Measure speed-up and efficiency over threads and MPI ranks", "isobar scale olam --nxp 66",
        [this] { scaleCommand(workload_, most_, json_); }, &CommandLine::addScaleOptions);
    addCompare();
    CLI::App& draft = addCommand(app_, "draft", "Write a TOML description from a kernel's signature",
                                 "isobar draft saxpy.cu", [this] { draftCommand(file_, workload_.force, json_); });
    draft.add_option("file", file_, "A .cu file; the description goes beside it")->required();
    draft.add_flag("--force", workload_.force, "Replace the description if it exists");
    addTrace();
    addTraceFiles();
    addFields();
    addOccupancy();
    addBench();
    addRanksOption(*app_.add_subcommand("serve", "Be the window's worker, on standard input and output")
                        ->footer("Example (isobar-ui runs it for you):\n  isobar serve")
                        ->callback([] { serveCommand(serve); }));
    app_.add_subcommand("trials")->group("")->callback([] { serveCommand(serveTrials); });
    app_.add_subcommand("manual")->group("")->callback([this] { fmt::print("{}", manualPage(app_)); });
  }

  int run() {
    if (!words_.empty() && words_[0] == "complete") {
      for (const std::string& offer : completions(app_, {words_.begin() + 1, words_.end()})) fmt::print("{}\n", offer);
      return 0;
    }
    try {
      app_.parse(std::vector<std::string>{words_.rbegin(), words_.rend()});
      if (app_.get_subcommands().empty()) fmt::print("{}", app_.help());
      return exitCode_;
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ExtrasError& error) {
      throw engine::InputError(fmt::format("{}{}; see --help.", error.what(), suggestionFor(app_, words_)));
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
    command.add_option("--backend", device.backend, "By default a GPU, if there is one")
        ->type_name("auto|cuda|openmp|serial");
    command.add_option("--gpu", device.gpu, "Which GPU, as `isobar devices` numbers them");
  }

  void addRanksOption(CLI::App& command) {
    command
        .add_option_function<int>(
            "--ranks", [this](int ranks) { becomeRanks(ranks, typed_); }, "MPI ranks to start on this host")
        ->check(between(1, 4096));
  }

  /// A command with one subcommand for each workload.
  void addForEachWorkload(const std::string& verb, const std::string& summary, const std::string& example,
                          const std::function<void()>& action, void (CommandLine::*addOptions)(CLI::App&)) {
    CLI::App& parent = *app_.add_subcommand(verb, summary);
    parent.footer("Example:\n  " + example)->allow_extras();
    parent.callback([&parent] {
      if (!parent.get_subcommands().empty()) return;
      const std::string name =
          engine::runnableType(parent.remaining_size() == 0 ? "" : parent.remaining().front()).name;
      throw engine::InputError(fmt::format("The workload {} runs on one rank, so it has no scaling.", name));
    });
    for (const engine::WorkloadType& type : engine::workloadTypes()) {
      if (type.readsFields || (verb == "scale" && !type.takesRanks)) continue;
      const bool takesFile = type.parameters.front().kind == engine::Parameter::Kind::File;
      const std::string own = verb == "run" ? type.example
                                            : fmt::format("isobar {} {}{}", verb, type.name,
                                                          takesFile ? " /usr/share/isobar/kernels/transpose.toml" : "");
      CLI::App& command = addCommand(parent, type.name, type.summary, own, [this, &type, &parent, action] {
        if (parent.remaining_size() > 0) throw CLI::ExtrasError(parent.remaining());
        workload_.name = type.name;
        if (experiment_) applyExperiment(*experiment_, workload_, run_);
        action();
      });
      command.allow_extras(false);
      for (const engine::Parameter& parameter : type.parameters) addParameter(command, parameter);
      addDeviceOptions(command, workload_.device);
      if (verb != "scale")
        command.add_flag("--counters", workload_.counters,
                         "Read achieved occupancy and DRAM bytes from the GPU's counters");
      addOutputOption(command, verb == "run");
      if (verb != "tune")
        command.add_flag("--no-fields", workload_.noFields, "Leave the mesh and the fields out of the capture")
            ->needs("--output");
      command.add_flag("--force", workload_.force, "Replace output files that exist");
      if (type.takesRanks && verb == "run") addRanksOption(command);
      (this->*addOptions)(command);
    }
  }

  /// It may be given twice, for a capture and for an array.
  void addOutputOption(CLI::App& command, bool hasResult) {
    const auto sort = [this, hasResult](const std::vector<std::string>& paths) {
      for (const std::string& path : paths) {
        const bool isArray = engine::namesNpy(path);
        if (isArray && !hasResult) throw engine::InputError("Only `isobar run` writes a .npy file.");
        if (!std::exchange(isArray ? run_.result : workload_.output, path).empty())
          throw engine::InputError("--output takes one capture and one .npy file at most.");
      }
    };
    command
        .add_option_function<std::vector<std::string>>(
            "-o,--output", sort,
            hasResult ? "Record a capture; or, as a .npy file, an FFT's result" : "Record a capture")
        ->type_name(hasResult ? "FILE.isobar|FILE.npy" : "FILE.isobar")
        ->allow_extra_args(false);
  }

  void addTuneOptions(CLI::App& command) {
    command.add_option("--kernel", tune_.kernels, "A kernel to tune; by default all")->allow_extra_args(false);
    auto* sweep =
        command.add_option("--sweep", tune_.sweep, "Try every value of these axes of one kernel, and store nothing")
            ->delimiter(',')
            ->type_name("AXIS[,AXIS]")
            ->allow_extra_args(false);
    auto* budget = command.add_option("--budget", tune_.budget, "Seconds for a search; by default 8")
                       ->check(between(0.001, 1e6))
                       ->excludes(sweep);
    command.add_flag("--exhaustive", tune_.exhaustive, "Try every shape, however long it takes")
        ->excludes(budget)
        ->excludes(sweep);
    command.add_option("--timeout", tune_.timeout, "Seconds that one trial of your own kernel may take; by default 5")
        ->check(between(0.01, 1e6));
    command.add_flag("--no-store", tune_.noStore, "Do not keep the winners for later runs");
    command.add_flag("--forget", tune_.forget, "Remove the stored winners for this size and device, and tune nothing");
    command.add_option("--export", tune_.exports, "Write the trials as .csv or T4 .json, or the winners as a C++ .h")
        ->type_name("FILE")
        ->allow_extra_args(false);
  }

  void addParameter(CLI::App& command, const engine::Parameter& parameter) {
    const auto keep = [this, &parameter](const std::string& value) { workload_.settings[parameter.name] = value; };
    if (parameter.isHidden) return;
    if (parameter.kind == engine::Parameter::Kind::File) {
      command.add_option_function<std::string>(parameter.name, keep, parameter.help)->required(!experiment_);
      return;
    }
    const std::string choices =
        fmt::format("{}{}", fmt::join(parameter.choices, "|"), parameter.takesToml ? "|FILE.toml" : "");
    const char* other = parameter.kind == engine::Parameter::Kind::Text    ? "TEXT"
                        : parameter.kind == engine::Parameter::Kind::Array ? "FILE.npy"
                                                                           : "NUMBER";
    command.add_option_function<std::string>("--" + parameter.name, keep, parameter.help)
        ->type_name(choices.empty() ? other : choices)
        ->default_str(parameter.fallback);
  }

  void addBlockOption(CLI::App& command) {
    command.add_option("--block", run_.blocks, "A kernel's block shape, or its tile size on a CPU")
        ->type_name("KERNEL=X[xY][,KNOB=VALUE]")
        ->allow_extra_args(false);
  }

  void addLadderOptions(CLI::App& command) {
    command.add_option("--steps", run_.length.steps, "Steps before each rung is checked; by default 3")
        ->check(between(1, 100));
    command.add_flag("--lengths", run_.surveys, "Time the top rung and those beside it at many lengths instead");
    addBlockOption(command);
  }

  void addScaleOptions(CLI::App& command) {
    command.add_option("--most", most_, "Threads or ranks to go up to; by default every core, or with cuda every GPU")
        ->check(between(2, 4096));
  }

  void addTrace() {
    CLI::App& command =
        addCommand(app_, "trace", "Run any CUDA program, and record its kernels, copies, calls and NVTX ranges",
                   "isobar trace -o train.isobar -- python train.py --epochs 1",
                   [this] { exitCode_ = traceCommand(trace_, workload_, json_); });
    command.add_option("program", trace_.command, "The program and its arguments, after --");
    command.add_option("-o,--output", workload_.output, "Record a capture; %p stands for a process number")
        ->type_name("FILE.isobar");
    command.add_flag("--force", workload_.force, "Replace it if it exists");
    command.add_option("--start", trace_.start, "Begin so long after the program does")
        ->type_name("SECONDS")
        ->check(between(0, 1e8));
    command.add_option("--duration", trace_.duration, "Record for so long; the program runs on")
        ->type_name("SECONDS")
        ->check(between(0.001, 1e8));
  }

  void addTraceFiles() {
    constexpr const char* kFiles = "Captures, or traces from PyTorch, JAX, Nsight Systems, nvprof or rocprofv3";
    const auto paths = [this] { return std::vector<std::filesystem::path>(files_.begin(), files_.end()); };
    addCommand(app_, "stats", "Summarise a capture or another profiler's trace", "isobar stats train.pt.trace.json.gz",
               [=, this] { statsCommand(paths(), json_); })
        .add_option("file", files_, kFiles)
        ->required();
    CLI::App& command = addCommand(
        app_, "export", "Write a timeline for Perfetto, as a table or a report, or as a capture",
        "isobar export report.sqlite -o report.html", [=, this] { exportCommand(paths(), workload_, json_); });
    command.add_option("file", files_, kFiles)->required();
    command.add_option("-o,--output", workload_.output, "Its name ends in .json, .json.gz, .csv, .html or .isobar")
        ->type_name("FILE")
        ->required();
    command.add_flag("--force", workload_.force, "Replace it if it exists");
  }

  void addCompare() {
    CLI::App& command =
        addCommand(app_, "compare", "Compare the times and the fields of two captures",
                   "isobar compare before.isobar after.isobar", [this] { compareCommand(compare_, json_); });
    command.add_option("baseline", compare_.baseline, "A capture, or another profiler's trace")->required();
    command.add_option("run", compare_.run, "The one to hold against it")->required();
    command.add_flag_function(
        "--twin,!--no-twin", [this](std::int64_t count) { compare_.twin = count > 0; },
        "Run the baseline's perturbed twin however long it takes, or not at all; by default, if 30 s will do");
    addDeviceOptions(command, compare_.device);
    command.add_option("-o,--output", compare_.output, "Record the difference of the fields")->type_name("FILE.isobar");
    command.add_flag("--force", compare_.force, "Replace that file if it exists");
  }

  void addRunOptions(CLI::App& command) {
    auto* steps = command.add_option("--steps", run_.length.steps, "Steps to run")->check(between(0, 1e15));
    command.add_option("--days", run_.length.days, "Model days to run, rounded up to whole steps")
        ->check(between(0, 1e6))
        ->excludes(steps);
    addBlockOption(command);
    command.add_flag("--trace", run_.trace, "Report each kernel's time (-o and --counters imply it)");
    command.add_flag("--explain", run_.explain, "Report each kernel's counters in detail, with advice");
    command.add_flag("--untuned", run_.untuned, "Use the default shapes, not the stored winners");
    auto* output = command.get_option("--output");
    command.add_flag("--demo", run_.demo, "Also measure every stop of the sliders, and pack the frames")->needs(output);
    command.add_option("--field", run_.fields, "A slice to record; by default the first two fields at level 1")
        ->type_name("NAME[:LEVEL|:500hPa]")
        ->excludes("--no-fields")
        ->needs(output);
    command
        .add_option("--frame-every", run_.frameEvery, "Steps between recorded frames; by default a fortieth of the run")
        ->check(between(1, 1e15))
        ->needs(output);
    addFileOptions(command);
  }

  void addFileOptions(CLI::App& command) {
    auto* history =
        command.add_option("--history", run_.history, "Write whole fields as CF/UGRID NetCDF-4")->type_name("FILE.nc");
    command
        .add_option("--history-every", run_.historyEvery, "Model hours between records; by default 40 records or fewer")
        ->type_name("HOURS")
        ->check(between(1e-6, 1e9))
        ->needs(history);
    command.add_option("--history-field", run_.historyFields, "A field for the history; by default all")
        ->type_name("NAME")
        ->delimiter(',')
        ->needs(history);
    auto* checkpoint = command.add_option("--checkpoint", run_.checkpoint, "Save the state at the end, and on Ctrl-C")
                           ->type_name("FILE");
    command.add_option("--checkpoint-every", run_.checkpointEvery, "Also save it every so many model days")
        ->type_name("DAYS")
        ->check(between(1e-6, 1e9))
        ->needs(checkpoint);
    command
        .add_option("--restart", run_.restart,
                    "Go on from a checkpoint, for --days or --steps more or to its run's end")
        ->type_name("FILE");
  }

  void addFields() {
    CLI::App& command = addCommand(app_, "fields", "List the fields of NetCDF or HDF5 files, with their ranges",
                                   "isobar fields history/ --grid grid.nc", [this] { fieldsCommand(fields_, json_); });
    command.add_option("files", fields_.files, "Files or folders, which make one time axis")
        ->type_name("FILE")
        ->required();
    command.add_option("--grid", fields_.grid, "The file that holds the mesh, if they do not")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_option("--minus", fields_.minus, "Files or folders on the same mesh, to subtract")->type_name("FILE");
    command.add_flag("--no-ranges", fields_.noRanges, "Leave out the ranges, which need every value to be read");
  }

  void addOccupancy() {
    CLI::App& command = addCommand(app_, "occupancy", "Calculate theoretical occupancy, with no GPU",
                                   "isobar occupancy --arch 9.0 --block 256 --registers 32 --shared 0",
                                   [this] { occupancyCommand(occupancy_, json_); });
    command.add_option("--arch", occupancy_.architecture, "Compute capability or family: 9.0, G80, cdna3")->required();
    command.add_option("--block", occupancy_.block, "Threads in a block")->required();
    command.add_option("--registers", occupancy_.registers, "Registers of a thread")->capture_default_str();
    command.add_option("--shared", occupancy_.shared, "Bytes of shared memory of a block")
        ->check(between(0, 1e15))
        ->capture_default_str();
  }

  void addBench() {
    CLI::App& command = addCommand(app_, "bench", "Time the workloads and the profiler, beside their peers",
                                   "isobar bench fft", [this] { benchCommand(bench_, device_, json_); });
    std::vector<std::string> suites{"commands", "profiler", "trace", "tuning"};
    for (const engine::WorkloadType& type : engine::workloadTypes()) {
      if (type.bench) suites.push_back(type.name);
    }
    command.add_option("suite", bench_.suite, "One suite; by default all")->check(CLI::IsMember(suites));
    command.add_option("--seed", bench_.seed, "Draws the FFT's random lengths, and the made-up traces")
        ->capture_default_str();
    command.add_option("--events", bench_.events, "In the made-up capture; by default 1e7")->check(between(1000, 2e8));
    addDeviceOptions(command, device_);
  }

  std::vector<std::string> typed_;
  std::vector<std::string> words_;
  std::optional<engine::Experiment> experiment_;
  CLI::App app_{"Runs an atmosphere and FFTs on a GPU or CPU, and profiles their kernels.", "isobar"};
  bool json_ = false;
  WorkloadOptions workload_;
  RunOptions run_;
  TuneOptions tune_;
  CompareOptions compare_;
  FieldsOptions fields_;
  OccupancyOptions occupancy_;
  DeviceOptions device_;
  std::string file_;
  std::vector<std::string> files_;
  TraceOptions trace_;
  BenchOptions bench_;
  int exitCode_ = 0;
  int most_ = 0;
};

}  // namespace
}  // namespace isobar::app

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then a failed write, as a full disk is.
  using isobar::engine::exitCodeOf;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto command = [&] { return exitCodeOf("isobar", [&] { return isobar::app::CommandLine(words).run(); }); };
  // A rank's own child inherits the launcher's variables, but is no rank. Under `trace`, the program is the rank.
  if (!words.empty() && (words[0] == "trials" || words[0] == "trace")) return command();
  return exitCodeOf("isobar", [&] { return isobar::app::leadOrFollow(command); });
}
