#include <fmt/core.h>

#include <utility>

#include "engine/custom/checked_launch.h"
#include "engine/custom/custom.h"
#include "engine/workload/user_code.h"

namespace isobar::engine::custom {
namespace {

constexpr std::int64_t kMostPoints = 4096;
constexpr std::int64_t kMostPixels = 512;

/// Without a GPU, code is compiled for Hopper, to report on.
std::string targetOf(const Device& device) {
  return device.backend == Backend::Cuda ? fmt::format("sm_{}{}", device.computeMajor, device.computeMinor) : "sm_90";
}

/// Which elements of an array are drawn: every so many of its last dimension, in every so many rows.
struct Picture {
  std::int64_t rows, columns, every;

  explicit Picture(const Argument& array)
      : rows(array.shape.size() > 1 && array.shape.back() > 4 ? array.elements() / array.shape.back() : 1),
        columns(array.elements() / rows) {
    const std::int64_t most = rows > 1 ? kMostPixels : kMostPoints;
    every = (std::max(rows, columns) + most - 1) / most;
  }
};

/// Each step starts from the same inputs, so steps carry no state. A shape gets its code only once it has passed a
/// checked launch; the default shape, which is there from the start, gets no further than `step` without one.
class UserKernel final : public UserCode {
 public:
  UserKernel(Executor& executor, const std::string& path)
      : executor_(executor),
        description_(readDescription(path)),
        arguments_(executor, description_.arguments),
        library_(description_, targetOf(executor.device()), arguments_),
        kernel_(executor.addKernel(specOf(description_.launch, description_.defaultShape))) {
    executor.kernel(kernel_.spec.name).spec.code = [this](const BlockShape& wanted) {
      requirePass(description_.launch, wanted);
      return library_.code(description_.launch, wanted);
    };
    facts_ = {.title = fmt::format("{}, from {}", kernel_.spec.name, std::filesystem::path(path).filename().string()),
              .sizeKey = fmt::format("custom, {}, {}", kernel_.spec.name, description_.fingerprint),
              .usualSteps = 20,
              .workPerStep = 1,
              .rateKey = "launches_per_s",
              .rateUnit = "launches/s"};
    for (GuardedArray& array : arguments_.arrays()) {
      if (array.argument().isOutput) addOutput(array);
    }
    if (description_.reference) runReference(*description_.reference);
  }

  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return {}; }
  std::vector<Metric> metrics() override { return {}; }

  void step(std::int64_t) override {
    requirePass(description_.launch, kernel_.shape);
    for (GuardedArray* output : outputs_) {
      if (output->argument().fill != Argument::Fill::Nothing) output->restore();
    }
    executor_.launch(kernel_, arguments_.list());
  }

  void resetCounters() override {
    if (!usesCounters_) return;
    for (GuardedArray* output : outputs_) {
      const Argument& array = output->argument();
      if (array.fill != Argument::Fill::Nothing && array.type->elements == Elements::Bytes) output->restore();
    }
  }

  void check() override {
    executor_.synchronize();
    if (!std::exchange(isFresh_, false)) return;
    for (const GuardedArray& array : arguments_.arrays()) array.checkUntouched();
  }

  void clearOutputs() override {
    for (GuardedArray& array : arguments_.arrays()) array.restore();
    isFresh_ = true;
  }

  std::vector<Output> outputs() override {
    std::vector<Output> all;
    for (const GuardedArray* array : outputs_) {
      const NumberType& type = *array->argument().type;
      const double tolerance = description_.tolerance.value_or(type.elements == Elements::Float32 ? 1e-5 : 1e-12);
      all.push_back({"'" + array->argument().name + "'",
                     {array->data(), array->expected.data(), array->bytes(), type.elements, tolerance},
                     type.bytes});
    }
    return all;
  }

  std::vector<float> sample(int field, int) override {
    const GuardedArray& array = *outputs_[field];
    const NumberType& type = *array.argument().type;
    const Picture picture(array.argument());
    std::vector<float> values;
    for (std::int64_t row = 0; row < picture.rows; row += picture.every) {
      const auto line =
          executor_.download(array.data() + row * picture.columns * type.bytes, picture.columns * type.bytes);
      for (std::int64_t column = 0; column < picture.columns; column += picture.every)
        values.push_back(static_cast<float>(type.load(&line[column * type.bytes])));
    }
    return values;
  }

 private:
  KernelSpec specOf(const Launch& launch, const BlockShape& shape) {
    KernelSpec spec{.name = launch.kernel.substr(0, launch.kernel.find('<')),
                    .summary = "Your kernel, from " + description_.sourcePath.filename().string() + ".",
                    .defaultShape = shape,
                    .axes = description_.axes};
    for (const GuardedArray& array : arguments_.arrays()) spec.bytes += static_cast<double>(array.bytes());
    spec.code = [this, &launch](const BlockShape& wanted) { return library_.code(launch, wanted); };
    spec.stampingCode = [this, &launch](const BlockShape& wanted, BlockStamp* stamps) {
      requirePass(launch, wanted);
      return library_.code(launch, wanted, stamps);
    };
    spec.precompile = [this](std::span<const BlockShape> shapes) { library_.precompile(shapes); };
    spec.takesArgumentList = true;
    spec.usesY = shape.y > 1 || (spec.axes.size() > 1 && spec.axes[1].name == "y");
    spec.plan = [this, &launch](const BlockShape& wanted) { return description_.plan(launch, wanted); };
    return spec;
  }

  /// Throws OffenceError if the shape's checked launch, made the first time that it is asked for, was stopped.
  void requirePass(const Launch& launch, const BlockShape& shape) {
    if (!description_.isChecked) return;
    const std::pair key(&launch, shapeText(shape));
    auto verdict = verdicts_.find(key);
    if (verdict == verdicts_.end()) verdict = verdicts_.emplace(key, offenceOf(launch, shape)).first;
    if (!verdict->second.empty()) throw OffenceError(verdict->second);
  }

  std::string offenceOf(const Launch& launch, const BlockShape& shape) {
    const KernelSpec spec = specOf(launch, shape);
    executor_.reshaped({.spec = spec},
                       shape);  // A shape that is over a limit is refused with the plain code's figures.
    const CheckedCode code = library_.checkedCode(launch, shape);
    usesCounters_ = usesCounters_ || (code.habits.usesCounters && &launch == &description_.launch);
    clearOutputs();
    const std::optional<Offence> offence = launchChecked(executor_, spec, shape, code, arguments_);
    clearOutputs();
    return offence ? offenceText(*offence, arguments_.arrayBehind(offence->site), description_.sourcePath.filename())
                   : "";
  }

  void addOutput(GuardedArray& array) {
    outputs_.push_back(&array);
    const Picture picture(array.argument());
    facts_.fields.push_back(
        {.name = array.argument().name,
         .label = array.argument().name,
         .shape = picture.rows > 1 ? FieldInfo::Shape::Image : FieldInfo::Shape::Curve,
         .xLabel = picture.rows > 1 ? "Column" : "Element",
         .xStep = static_cast<double>(picture.every),
         .series = {picture.every > 1 ? fmt::format("One element in {}", picture.every) : "Every element"},
         .columns = static_cast<int>((picture.columns + picture.every - 1) / picture.every)});
  }

  void runReference(const Launch& reference) {
    try {
      requirePass(reference, description_.referenceShape);
    } catch (const OffenceError& error) {
      throw RunError(std::string("The reference failed, so no trial can be checked. ") + error.what());
    }
    const Kernel unloaded{.spec = specOf(reference, description_.referenceShape)};
    executor_.launch(executor_.reshaped(unloaded, description_.referenceShape), arguments_.list());
    check();
    for (GuardedArray* output : outputs_) {
      if (output->expected.bytes() > 0) continue;
      output->expected = executor_.allocate(output->bytes());
      executor_.copy(output->expected.data(), output->data(), output->bytes());
    }
    clearOutputs();
  }

  Executor& executor_;
  Description description_;
  Arguments arguments_;
  CodeLibrary library_;
  const Kernel& kernel_;
  WorkloadFacts facts_;
  std::vector<GuardedArray*> outputs_;
  std::map<std::pair<const Launch*, std::string>, std::string> verdicts_;  // Empty for a pass.
  bool usesCounters_ = false;
  bool isFresh_ = true;  // The guards are looked at after the first launches on fresh arrays, not after every one.
};

}  // namespace

std::unique_ptr<Workload> createOnGpu(Executor& executor, const std::string& path) {
  return std::make_unique<UserKernel>(executor, path);
}

BuildReport buildFor(const Device& device, const std::string& path) {
  const Description description = readDescription(path);
  return compile(description, {description, description.launch, description.defaultShape, targetOf(device)}).report;
}

}  // namespace isobar::engine::custom
