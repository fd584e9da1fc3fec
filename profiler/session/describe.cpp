#include "profiler/session/describe.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/mesh/polygons.h"
#include "profiler/capture/shapes.h"

namespace isobar::profiler {
namespace {

wire::FieldInfo describeField(const engine::FieldInfo& field) {
  wire::FieldInfo message;
  message.set_name(field.name);
  message.set_label(field.label);
  message.set_unit(field.unit);
  message.set_shape(std::array{wire::FieldInfo::SPHERE, wire::FieldInfo::CURVE,
                               wire::FieldInfo::IMAGE}[static_cast<int>(field.shape)]);
  message.set_columns(field.columns);
  message.set_has_levels(field.hasLevels);
  message.set_is_signed(field.isSigned);
  message.set_centre(field.centre);
  message.set_span(field.span);
  message.set_x_label(field.xLabel);
  message.set_x_start(field.xStart);
  message.set_x_step(field.xStep);
  message.set_y_label(field.yLabel);
  message.set_y_start(field.yStart);
  message.set_y_step(field.yStep);
  message.mutable_series()->Add(field.series.begin(), field.series.end());
  message.set_standard_name(field.standardName);
  message.set_is_on_corners(field.isOnCorners);
  message.set_is_constant(field.isConstant);
  message.set_is_of_ranks(field.isOfRanks);
  message.mutable_levels()->Add(field.levels.begin(), field.levels.end());
  message.set_level_unit(field.levelUnit);
  return message;
}

/// A carve-out is a hint: the driver rounds it up to a size that the hardware has, and to what one block needs.
std::size_t carvedOut(const Architecture& sm, const engine::BlockShape& shape, std::size_t blockBytes) {
  const auto percent = engine::parseNumber<std::size_t>(shape.valueOf({engine::kCarveout}));
  if (!percent) return sm.sharedBytes;
  const std::size_t wanted = std::max(sm.sharedBytes * *percent / 100, blockBytes + sm.reservedSharedBytes());
  for (const std::size_t kibibytes : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (1024 * kibibytes >= wanted && (sm.major >= 8 || kibibytes >= 32))
      return std::min(1024 * kibibytes, sm.sharedBytes);
  }
  return sm.sharedBytes;
}

}  // namespace

wire::ShapeOption describeOption(const engine::Executor& executor, const engine::Kernel& kernel,
                                 const engine::BlockShape& shape) {
  const engine::LaunchPlan plan = executor.plan(kernel, shape);
  wire::ShapeOption option;
  *option.mutable_shape() = toWire(shape);
  option.set_refusal(plan.refusal);
  if (!plan.refusal.empty()) return option;
  option.set_blocks(plan.blocks);
  if (!executor.isGpu()) return option;
  option.set_shared_bytes(plan.sharedBytes + kernel.staticSharedBytes);
  Architecture sm = architectureOf(executor.device());
  sm.sharedBytes = carvedOut(sm, shape, option.shared_bytes());
  // A build for a larger block would be held to what each of the four schedulers' files has for its warps.
  const int most = kernel.spec.fitsAnyBlock ? 512 / ((shape.threads() + 127) / 128) / 8 * 8 : kernel.registers;
  const Occupancy occupancy =
      theoreticalOccupancy(sm, {shape.threads(), std::min(kernel.registers, most), option.shared_bytes()});
  option.set_occupancy(occupancy.fraction);
  option.set_blocks_per_sm(occupancy.blocksPerSm);
  option.set_limited_by(std::string(limiterName(occupancy.limiter)));
  return option;
}

Architecture architectureOf(const engine::Device& gpu) {
  Architecture sm = architectures().front();
  for (const Architecture& known : architectures()) {
    if (std::pair(known.major, known.minor) <= std::pair(gpu.computeMajor, gpu.computeMinor)) sm = known;
  }
  sm.warps = gpu.threadsPerUnit / 32;
  sm.blocks = gpu.blocksPerUnit;
  sm.sharedBytes = gpu.sharedBytesPerUnit;
  return sm;
}

wire::Device describe(const engine::Device& device) {
  wire::Device message;
  message.set_name(device.name);
  message.set_backend(std::string(backendName(device.backend)));
  message.set_index(device.index);
  message.set_units(device.units);
  message.set_memory_bytes(device.memoryBytes);
  if (device.backend == engine::Backend::Cuda) {
    message.set_architecture(Architecture{device.computeMajor, device.computeMinor}.name());
  }
  return message;
}

wire::Metric describe(const engine::Metric& metric) {
  wire::Metric message;
  message.set_key(metric.key);
  message.set_label(metric.label);
  message.set_unit(metric.unit);
  message.set_value(metric.value);
  return message;
}

wire::WorkloadType describe(const engine::WorkloadType& type) {
  wire::WorkloadType message;
  message.set_name(type.name);
  message.set_summary(type.summary);
  message.set_reads_fields(type.readsFields);
  message.set_takes_ranks(type.takesRanks);
  for (const engine::Variant& variant : type.variants) {
    wire::Variant& added = *message.add_variants();
    added.set_name(variant.name);
    added.set_idea(variant.idea);
    if (variant.backend) added.set_backend(std::string(backendName(*variant.backend)));
  }
  for (const engine::Parameter& parameter : type.parameters) {
    wire::Parameter& added = *message.add_parameters();
    added.set_name(parameter.name);
    added.set_label(parameter.label);
    added.set_help(parameter.help);
    added.set_kind(std::array{wire::Parameter::CHOICE, wire::Parameter::INTEGER, wire::Parameter::REAL,
                              wire::Parameter::FILE, wire::Parameter::TEXT, wire::Parameter::PATHS,
                              wire::Parameter::ARRAY}[static_cast<int>(parameter.kind)]);
    added.set_fallback(parameter.fallback);
    added.mutable_choices()->Add(parameter.choices.begin(), parameter.choices.end());
    added.set_minimum(parameter.minimum);
    added.set_maximum(parameter.maximum);
    added.mutable_only_with()->Add(parameter.onlyWith.begin(), parameter.onlyWith.end());
    added.set_takes_toml(parameter.takesToml);
    added.set_is_hidden(parameter.isHidden);
  }
  return message;
}

wire::Mesh describe(const engine::Polygons& mesh) {
  wire::Mesh message;
  message.mutable_centres()->Add(mesh.centres.begin(), mesh.centres.end());
  message.mutable_corners()->Add(mesh.corners.begin(), mesh.corners.end());
  message.mutable_cell_sides()->Add(mesh.cellSides.begin(), mesh.cellSides.end());
  message.mutable_cell_corners()->Add(mesh.cellCorners.begin(), mesh.cellCorners.end());
  return message;
}

wire::RunInfo describe(const engine::WorkloadFacts& facts) {
  wire::RunInfo run;
  run.set_version(ISOBAR_VERSION);
  run.set_title(facts.title);
  run.set_step_seconds(facts.stepSeconds);
  run.set_usual_steps(facts.usualSteps);
  run.set_work_per_step(facts.workPerStep);
  run.set_rate_unit(facts.rateUnit);
  for (const engine::Metric& size : facts.sizes) *run.add_sizes() = describe(size);
  for (const engine::FieldInfo& field : facts.fields) *run.add_fields() = describeField(field);
  run.mutable_level_heights()->Add(facts.levelHeights.begin(), facts.levelHeights.end());
  run.mutable_pressure_levels()->Add(facts.pressureLevels.begin(), facts.pressureLevels.end());
  run.set_planet_radius(facts.planetRadius);
  run.mutable_times()->Add(facts.times.begin(), facts.times.end());
  run.mutable_time_labels()->Add(facts.timeLabels.begin(), facts.timeLabels.end());
  run.mutable_whole_settings()->insert(facts.settings.begin(), facts.settings.end());
  return run;
}

wire::KernelInfo describe(const engine::Executor& executor, const engine::Kernel& kernel) {
  wire::KernelInfo info;
  info.set_name(kernel.spec.name);
  info.set_summary(kernel.spec.summary);
  info.set_item_name(kernel.spec.itemName);
  info.set_items(kernel.spec.items);
  info.set_bytes(kernel.spec.bytes);
  info.set_flops(kernel.spec.flops);
  info.set_registers(kernel.registers);
  *info.mutable_default_shape() = toWire(kernel.spec.defaultShape);
  *info.mutable_current() = describeOption(executor, kernel, kernel.shape);

  info.set_local_bytes(kernel.localBytes);
  info.set_source_file(kernel.spec.sourceFile);
  info.set_source_symbol(kernel.spec.sourceSymbol);
  for (const engine::Axis& axis : kernel.spec.axes) {
    *info.add_axes() = toWire(axis);
    if (axis.name != "x" && axis.name != "y") continue;
    std::vector<engine::BlockShape> stops = shapesAlong(kernel.shape, {axis});
    if (std::ranges::count(stops, kernel.shape) == 0) stops.push_back(kernel.shape);
    std::ranges::sort(stops, {}, &engine::BlockShape::threads);
    for (const engine::BlockShape& stop : stops)
      *(axis.name == "x" ? info.add_along_x() : info.add_along_y()) = describeOption(executor, kernel, stop);
  }
  return info;
}

}  // namespace isobar::profiler
