#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/arrays/npy.h"
#include "engine/exec/executor.h"
#include "engine/workload/variant.h"

namespace isobar::engine {

struct Polygons;

/// A named figure about a workload or its present state.
struct Metric {
  std::string key;  ///< Its name in `--json` output.
  std::string label;
  std::string unit;
  double value = 0;
};

/// Something that a workload can show: one value a cell of its mesh, a curve or an image.
struct FieldInfo {
  enum class Shape { Sphere, Curve, Image };

  std::string name;
  std::string label;
  std::string unit;
  Shape shape = Shape::Sphere;
  bool hasLevels = false;
  bool isSigned = false;  ///< Colours diverge from `centre`.
  double centre = 0;
  double span = 0;           ///< The least half-width of the colour range, so that noise is not drawn as signal.
  std::string standardName;  ///< In the CF conventions, where there is one. Views find winds and terrain by it.
  std::string fileUnit;      ///< `unit` as UDUNITS spells it, where that differs.
  bool isOnCorners = false;  ///< One value a corner of the mesh, rather than a cell.
  bool isConstant = false;   ///< The same at every step.
  bool isOfRanks = false;    ///< It shows how the work is shared, and not what was computed.
  /// Its own levels, lowest first, where they are not the workload's `levelHeights`. With no unit they are numbers.
  std::vector<double> levels;
  std::string levelUnit;

  // Curves: point i lies at xStart + i xStep. A slice holds each of `series` in turn.
  std::string xLabel;
  double xStart = 0;
  double xStep = 1;
  std::vector<std::string> series;

  int columns = 0;  ///< Of an image, whose slices hold rows in turn; each value stands for xStep elements each way.
  std::string yLabel;
  double yStart = 0;
  double yStep = 0;  ///< If it is not xStep.
};

/// One array within Workload::state(), as [item][level]. Leaving out the padding makes it the same on any back end.
struct StateArray {
  std::string name;
  std::size_t offsetBytes = 0;
  std::size_t items = 0;
  std::size_t levels = 1;
  std::size_t stride = 1;  ///< Elements from one item to the next. Those past `levels` are zero.
  Elements elements = Elements::Float32;
  double scale = 0;  ///< A difference is measured against the array's own size, or against this if that is smaller.
  std::shared_ptr<const std::vector<int>>
      places;                      ///< Where each item is kept, if that is not in order; -1 on a rank without it.
  std::size_t ownedItems = items;  ///< Any kept after these are copies of other ranks'.
};

struct Rows {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// What stays the same throughout a run.
struct WorkloadFacts {
  std::string title;                     ///< "baroclinic-wave, NXP 33, 30 levels, fp32"
  std::string sizeKey;                   ///< Runs with the same key, on one device, share their tuned shapes.
  double stepSeconds = 0;                ///< Model time a step; 0 for a workload with no model time.
  std::int64_t usualSteps = 0;           ///< The length of a run when the user gives none.
  double workPerStep = 0;                ///< The rate is this times steps a second.
  std::string rateKey;                   ///< "cell_level_steps_per_s"
  std::string rateUnit;                  ///< "cell-level steps/s"
  std::vector<Metric> sizes;             ///< Cells, levels, length and the like.
  std::vector<Metric> traits;            ///< Calculated figures of the variant, for the ladder.
  std::vector<FieldInfo> fields;         ///< The first is shown by default.
  std::vector<double> levelHeights;      ///< Metres, lowest first.
  std::shared_ptr<const Polygons> mesh;  ///< Null when no field lies on a sphere.
  /// Pressures [hPa] that fields with levels can also be sampled at, as the levels after the last of `levelHeights`.
  std::vector<double> pressureLevels;
  double planetRadius = 0;  ///< Metres; 0 when unknown.
  std::vector<StateArray> stateArrays;
  /// Given as settings, these make the same run again, whatever becomes of the defaults and of the user's files.
  Settings::Values settings;
  std::size_t inputBytes = 0;  ///< What a step would be sent, if its input came from the host each time.

  // On rank 0 of several: which rank computes each cell, and how many others keep a copy.
  std::vector<int> cellRanks;
  std::vector<int> cellCopies;

  // Of fields that are read from files. Step n is the nth time, and there are no later steps.
  std::vector<double> times;            ///< Seconds from the first.
  std::vector<std::string> timeLabels;  ///< In the files' calendar.

  /// Pressure levels are not counted.
  std::size_t levelCount(int field) const {
    return !fields[field].hasLevels ? 1 : (fields[field].levels.empty() ? levelHeights : fields[field].levels).size();
  }
};

/// Something that a step computes, by which a trial is judged.
struct Output {
  std::string name;
  /// With no `expected`, the result of the default shapes is expected. `absolute` is left to the judge.
  Comparison comparison;
  std::size_t elementBytes = 1;
};

/// In C order, on the workload's device.
struct DeviceArray {
  ArrayLayout layout;
  const void* data = nullptr;

  std::size_t bytes() const { return layout.numbers() * layout.type->bytes; }
};

/// The final metric by which the ladder checks a workload that has no state.
inline constexpr const char* kRelativeError = "relative_error";

/// All that the profiler knows of a computation. Its kernels are those of the executor that it was made on.
/// A workload is deterministic: the same state gives the same next state, bit for bit, whatever the block shapes.
/// If its executor has ranks, each makes the same calls in the same order, and rank 0 alone gets the answers.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual const WorkloadFacts& facts() const = 0;

  /// Called first, once every rank has made its part. Until then, none may wait for another.
  virtual void joinRanks() {}

  /// Queues one step and may return before it has run. `number` counts from 1, and serves only to name a failure.
  virtual void step(std::int64_t number) = 0;

  /// The memory that holds everything a step carries to the next. Copying it out and back in, through the executor,
  /// saves and restores the workload. Empty when steps do not depend on each other.
  virtual std::span<std::byte> state() = 0;

  /// Part of an array of the state as [item][level], the same whatever the back end, variant, padding and ranks.
  virtual std::vector<double> readRows(Executor& executor, const StateArray& array, Rows rows);
  virtual void writeRows(Executor& executor, const StateArray& array, Rows rows, std::span<const double> values);

  /// Waits for the queued steps. Throws BlowUpError, naming the step, the variable and the place, if one went wrong
  /// since the last check.
  virtual void check() = 0;

  virtual std::vector<Output> outputs() = 0;
  /// Before a trial: spoils or restores whatever a step writes outside `state`, so that no earlier result can pass.
  virtual void clearOutputs() {}

  /// Figures of the present state, cheap enough to ask for a few times a second.
  virtual std::vector<Metric> metrics() = 0;

  /// One slice of facts().fields[field] in the present state. NaN marks a missing value, as under the ground.
  virtual std::vector<float> sample(int field, int level) = 0;
  /// Each of its levels in turn, without the pressure levels.
  virtual std::vector<float> sampleVolume(int field);
  /// The same, for a caller that would rather not hold up the device.
  virtual Deferred sampleVolumeLater(int field) { return alreadyHere(sampleVolume(field)); }
  /// One value of a slice.
  virtual float sampleAt(int field, int level, std::int64_t place);

  /// Figures too costly for `metrics`, such as the error against an exact answer. Asked for when a run ends.
  virtual std::vector<Metric> finalMetrics() { return {}; }
  /// What a step computes, where that is one array.
  virtual std::optional<DeviceArray> result() { return std::nullopt; }
};

/// One line of `isobar bench`. Both figures are in `unit`.
struct BenchResult {
  std::string name;
  std::string unit;
  bool higherIsBetter = false;
  double ours = 0;
  double noise = 0;
  double peer = 0;  ///< Measured in the same run; 0 when there is none.
  std::string peerName;
};

/// Times against a size or a count. The stream's Curve says what each study means by them.
struct Curve {
  enum Study { Transfer, RoundTrip, Overlap, Scaling };
  struct Point {
    double x = 0;
    double seconds = 0;
    double work = 0;
  };

  Study study = Transfer;
  std::string name;
  std::string manner;
  std::vector<Point> points;
};

/// What the compiler made of the user's code.
struct BuildReport {
  std::string sourcePath;
  std::string log;  ///< Errors and warnings, as "FILE(LINE): error: ...".
  bool succeeded = false;
  std::string ptx;
  std::string target;  ///< "sm_90"
  int registers = 0;
  int spilledBytes = 0;
};

/// A workload as the registry lists it.
struct WorkloadType {
  std::string name;
  std::string summary;
  std::string example;  ///< A command line, for --help.
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;  ///< Its ladder, from the foot, whose first rung is the reference for the others.
  /// The executor must be fresh, and outlive the workload. Throws InputError, before any long work, for settings
  /// that cannot run.
  std::unique_ptr<Workload> (*create)(Executor& executor, const Settings& settings);
  std::vector<BenchResult> (*bench)(const Device& device, unsigned seed) = nullptr;
  /// Set for a workload that runs the user's own code, which may crash or hang: its trials get a process of their
  /// own. Compiles its default configuration, with or without a GPU. Throws InputError if it cannot get that far.
  BuildReport (*build)(const Device& device, const Settings& settings) = nullptr;
  bool readsFields = false;  ///< It shows files rather than computing, so it is not offered to run or tune.
  bool takesRanks = false;
  /// Of one that takes ranks: settings for about so many times the work a step.
  Settings::Values (*enlarged)(const Settings& settings, double times) = nullptr;
  /// Curves that it measures apart from its steps.
  void (*study)(const Device& device, const Settings& settings,
                const std::function<void(const Curve&)>& sink) = nullptr;

  // Each of these takes the settings that the user gave, and may be null.
  /// Adds the defaults that follow from the others. Throws InputError.
  Settings::Values (*infer)(Settings::Values given) = nullptr;
  /// Adds what every rung must share, where they would otherwise choose differently.
  Settings::Values (*forLadder)(const Device& device, Settings::Values given) = nullptr;
  /// Runs of rising `size`, on which the top variant is set beside the others. Their traits count the `points`.
  std::vector<Settings::Values> (*survey)(const Device& device, Settings::Values given) = nullptr;
};

}  // namespace isobar::engine
