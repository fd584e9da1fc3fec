#include "profiler/session/describe.h"

#include <set>

#include "engine/mesh/mesh.h"

namespace isobar::profiler {
namespace {

wire::Shape describeShape(engine::BlockShape shape) {
  wire::Shape message;
  message.set_x(shape.x);
  message.set_y(shape.y);
  return message;
}

wire::FieldInfo describeField(const engine::FieldInfo& field) {
  wire::FieldInfo message;
  message.set_name(field.name);
  message.set_label(field.label);
  message.set_unit(field.unit);
  message.set_shape(field.shape == engine::FieldInfo::Shape::Curve ? wire::FieldInfo::CURVE : wire::FieldInfo::SPHERE);
  message.set_has_levels(field.hasLevels);
  message.set_is_signed(field.isSigned);
  message.set_centre(field.centre);
  message.set_span(field.span);
  message.set_x_label(field.xLabel);
  message.set_x_start(field.xStart);
  message.set_x_step(field.xStep);
  message.mutable_series()->Add(field.series.begin(), field.series.end());
  return message;
}

wire::ShapeOption describeOption(const engine::Executor& executor, const engine::Kernel& kernel,
                                 engine::BlockShape shape) {
  const engine::LaunchPlan plan = executor.plan(kernel, shape);
  wire::ShapeOption option;
  *option.mutable_shape() = describeShape(shape);
  option.set_refusal(plan.refusal);
  if (!plan.refusal.empty()) return option;
  option.set_blocks(plan.blocks);
  if (!executor.isGpu()) return option;
  option.set_shared_bytes(plan.sharedBytes + kernel.staticSharedBytes);
  const Occupancy occupancy = theoreticalOccupancy(architectureOf(executor.device()),
                                                   {shape.threads(), kernel.registers, option.shared_bytes()});
  option.set_occupancy(occupancy.fraction);
  option.set_blocks_per_sm(occupancy.blocksPerSm);
  option.set_limited_by(std::string(limiterName(occupancy.limiter)));
  return option;
}

}  // namespace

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
  using Kind = engine::Parameter::Kind;
  wire::WorkloadType message;
  message.set_name(type.name);
  message.set_summary(type.summary);
  for (const engine::Parameter& parameter : type.parameters) {
    wire::Parameter& added = *message.add_parameters();
    added.set_name(parameter.name);
    added.set_label(parameter.label);
    added.set_help(parameter.help);
    added.set_kind(parameter.kind == Kind::Choice    ? wire::Parameter::CHOICE
                   : parameter.kind == Kind::Integer ? wire::Parameter::INTEGER
                                                     : wire::Parameter::REAL);
    added.set_fallback(parameter.fallback);
    added.mutable_choices()->Add(parameter.choices.begin(), parameter.choices.end());
    added.set_minimum(parameter.minimum);
    added.set_maximum(parameter.maximum);
    added.set_power_of_two(parameter.powerOfTwo);
  }
  return message;
}

wire::Mesh describe(const engine::Mesh& mesh) {
  const auto append = [](google::protobuf::RepeatedField<float>* to, engine::Vector3 point) {
    for (const double value : {point.x, point.y, point.z}) to->Add(static_cast<float>(value));
  };
  wire::Mesh message;
  for (const engine::MeshCorner& corner : mesh.corners) append(message.mutable_corners(), corner.position);
  for (const engine::MeshCell& cell : std::span(mesh.cells).first(mesh.owned.cells)) {
    append(message.mutable_centres(), cell.centre);
    message.add_cell_sides(cell.sides);
    for (int side = 0; side < cell.sides; ++side) message.add_cell_corners(cell.corners[side]);
  }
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
  *info.mutable_default_shape() = describeShape(kernel.spec.defaultShape);
  *info.mutable_current() = describeOption(executor, kernel, kernel.shape);

  std::set<int> xs{kernel.shape.x, kernel.spec.defaultShape.x};
  for (int x = 1; x <= (executor.isGpu() ? 32 : 16384); x *= 2) xs.insert(x);
  for (int x = 64; executor.isGpu() && x <= 1024; x += 32) xs.insert(x);
  for (const int x : xs) *info.add_along_x() = describeOption(executor, kernel, {x, kernel.shape.y});
  if (executor.isGpu() && kernel.spec.usesY) {
    for (const int y : std::set{kernel.shape.y, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256}) {
      *info.add_along_y() = describeOption(executor, kernel, {kernel.shape.x, y});
    }
  }
  return info;
}

}  // namespace isobar::profiler
