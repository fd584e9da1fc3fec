#pragma once

// Each command's options and the function that carries it out. main.cpp alone parses the command line.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/output_file.h"
#include "engine/workload/settings.h"

namespace isobar::wire {
class Start;
}

namespace isobar::app {

struct DeviceOptions {
  std::string backend = "auto";
  int gpu = 0;
};

/// What `run`, `tune` and `ladder` share.
struct WorkloadOptions {
  std::string name;
  engine::Settings::Values settings;
  DeviceOptions device;
  bool counters = false;
  std::string output;
  bool noFields = false;
  bool force = false;

  wire::Start request() const;
  engine::Overwrite overwrite() const { return force ? engine::Overwrite::Allow : engine::Overwrite::Refuse; }
};

struct TuneOptions {
  std::vector<std::string> kernels;
  std::vector<std::string> sweep;
  std::optional<double> budget;
  bool exhaustive = false;
  double timeout = 0;
  bool noStore = false;
  bool forget = false;
  std::vector<std::string> exports;
};

/// A stretch of model time, given in one way at most.
struct Length {
  std::optional<double> days;
  std::optional<std::int64_t> steps;

  bool isGiven() const { return days || steps; }
};

struct RunOptions {
  Length length;  ///< Of this run, from wherever it starts.
  Length end;     ///< Counted from step 0; it holds when there is no `length`.
  std::vector<std::string> blocks;
  bool trace = false;
  bool explain = false;
  bool demo = false;
  bool untuned = false;
  std::vector<std::string> fields;
  std::optional<std::int64_t> frameEvery;
  std::string history;
  std::optional<double> historyEvery;  ///< Hours.
  std::vector<std::string> historyFields;
  std::string checkpoint;
  std::optional<double> checkpointEvery;  ///< Days.
  std::string restart;
  std::string result;    ///< A .npy file.
  bool surveys = false;  ///< Of a ladder.
};

struct FieldsOptions {
  std::vector<std::string> files;
  std::vector<std::string> grid;
  std::vector<std::string> minus;
  bool noRanges = false;
};

struct CompareOptions {
  std::string baseline;
  std::string run;
  std::optional<bool> twin;  ///< By default, if it is quick.
  DeviceOptions device;
  std::string output;
  bool force = false;
};

struct TraceOptions {
  std::vector<std::string> command;
  double start = 0;  ///< Seconds, as is the duration.
  double duration = 1e9;
};

struct BenchOptions {
  std::string suite;
  unsigned seed = 1;
  double events = 1e7;
};

struct OccupancyOptions {
  std::string architecture;
  int block = 0;
  int registers = 32;
  std::size_t shared = 0;
};

void runCommand(WorkloadOptions workload, RunOptions options, bool json);
void tuneCommand(const WorkloadOptions& workload, const TuneOptions& options, bool json);
void ladderCommand(const WorkloadOptions& workload, const RunOptions& options, bool json);
/// `most` is 0 for every core.
void scaleCommand(const WorkloadOptions& workload, int most, bool json);
void compareCommand(const CompareOptions& options, bool json);
/// Writes a TOML description beside a .cu file.
void draftCommand(const std::string& source, bool force, bool json);
void devicesCommand(bool json);
void doctorCommand(int gpu, bool json);
void statsCommand(const std::vector<std::filesystem::path>& paths, bool json);
/// Both of these use only the output of their WorkloadOptions.
void exportCommand(const std::vector<std::filesystem::path>& paths, const WorkloadOptions& options, bool json);
/// Returns the program's exit code.
int traceCommand(const TraceOptions& options, const WorkloadOptions& files, bool json);
void fieldsCommand(const FieldsOptions& options, bool json);
void occupancyCommand(const OccupancyOptions& options, bool json);
void benchCommand(const BenchOptions& bench, const DeviceOptions& options, bool json);
void serveCommand(void (*serve)(int input, int output));

}  // namespace isobar::app
