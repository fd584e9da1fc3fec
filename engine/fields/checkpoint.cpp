#include "engine/fields/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/interrupts.h"
#include "engine/core/user_files.h"
#include "engine/fields/netcdf_writer.h"
#include "engine/mesh/polygons.h"
#include "engine/workload/state.h"

namespace isobar::engine::fields {
namespace {

constexpr int kFormat = 1;
constexpr const char* kFormatKey = "isobar_checkpoint_format";
constexpr std::string_view kSettingPrefix = "setting_";

template <class T>
std::string_view bytesIn(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string checksumOf(const CheckpointInfo& info) {
  std::string all = fmt::format("{}\n{}\n{}\n", info.workload, info.step, info.endStep);
  for (const auto& [name, value] : info.settings) all += value.empty() ? "" : fmt::format("{}={}\n", name, value);
  return fingerprint(all);
}

/// Positions are compared loosely, since another machine may round its sines otherwise.
std::vector<double> someCentres(const Polygons& mesh) {
  constexpr std::size_t kSamples = 32;
  std::vector<double> centres;
  for (std::size_t sample = 0; sample < kSamples; ++sample)
    std::copy_n(&mesh.centres[3 * (sample * mesh.cells() / kSamples)], 3, std::back_inserter(centres));
  return centres;
}

template <class Real>
void writeArray(NetcdfWriter& file, int variable, const StateArray& array, Workload& workload, Executor& executor) {
  Fingerprint checksum;
  for (const Rows rows : piecesOf(array)) {
    const std::vector<double> wide = workload.readRows(executor, array, rows);
    const std::vector<Real> values(wide.begin(), wide.end());
    file.write(variable, {{rows.first, 0}, {rows.count, array.levels}}, values.data());
    checksum.add(bytesIn(values));
  }
  file.write(variable + 1, {{0}, {16}}, checksum.text().data());
}

template <class Real>
void restoreArray(const NetcdfFile& file, const StateArray& array, Workload& workload, Executor& executor) {
  Fingerprint checksum;
  for (const Rows rows : piecesOf(array)) {
    const std::vector<Real> values =
        file.read<Real>(file.need(array.name), {{rows.first, 0}, {rows.count, array.levels}});
    workload.writeRows(executor, array, rows, std::vector<double>(values.begin(), values.end()));
    checksum.add(bytesIn(values));
  }
  if (file.readTexts(file.need(array.name + "_checksum")) != std::vector{checksum.text()})
    throw InputError(fmt::format("{} is damaged: {} fails its checksum.", file.path().string(), array.name));
}

NetcdfType typeOf(const StateArray& array) {
  return array.elements == Elements::Float64 ? NetcdfType::Double : NetcdfType::Float;
}

void requireSameModel(const NetcdfFile& file, const WorkloadFacts& facts) {
  const auto refuse = [&](const std::string& what) {
    return InputError(fmt::format("{} cannot be restarted: its settings now make {}.", file.path().string(), what));
  };
  if (facts.mesh) {
    const NetcdfAttributes attributes = file.attributes();
    if (const double cells = attributes.number("mesh_cells").value_or(0);
        cells != static_cast<double>(facts.mesh->cells()))
      throw refuse(fmt::format("a mesh of {} cells, and it has {:.0f}", facts.mesh->cells(), cells));
    const auto isClose = [](double a, double b) { return std::abs(a - b) < 1e-6; };
    if (attributes.text("mesh_checksum") != fingerprint(bytesIn(facts.mesh->cellCorners))
        || !std::ranges::equal(attributes.numbers("mesh_centres"), someCentres(*facts.mesh), isClose)) {
      throw refuse("another mesh");
    }
  }
  for (const StateArray& array : facts.stateArrays) {
    const NetcdfVariable* variable = file.find(array.name);
    if (!variable || variable->type != typeOf(array)
        || Slab::whole(*variable).count != std::vector{array.items, array.levels}) {
      throw refuse(fmt::format("{} by {} values of {}, which it lacks", array.items, array.levels, array.name));
    }
  }
  if (file.variables().size() != 2 * facts.stateArrays.size()) throw refuse("a state with fewer arrays");
}

}  // namespace

void writeCheckpoint(const std::filesystem::path& path, Overwrite overwrite, const CheckpointInfo& info,
                     Workload& workload, Executor& executor) {
  const WorkloadFacts& facts = workload.facts();
  const Uninterrupted whole;
  OutputFile output(path, overwrite);
  NetcdfWriter file(output.temporaryPath(), NetcdfWriter::Format::Classic, path);
  constexpr int kFile = NetcdfWriter::kFile;
  file.setNumbers(kFile, kFormatKey, NetcdfType::Int, {kFormat});
  file.setText(kFile, "title", facts.title);
  file.setText(kFile, "source", "Isobar " ISOBAR_VERSION);
  file.setText(kFile, "workload", info.workload);
  file.setNumbers(kFile, "step", NetcdfType::Int64, {static_cast<double>(info.step)});
  file.setNumbers(kFile, "end_step", NetcdfType::Int64, {static_cast<double>(info.endStep)});
  for (const auto& [name, value] : info.settings) file.setText(kFile, std::string(kSettingPrefix) + name, value);
  file.setText(kFile, "checksum", checksumOf(info));
  if (facts.mesh) {
    file.setNumbers(kFile, "mesh_cells", NetcdfType::Int64, {static_cast<double>(facts.mesh->cells())});
    file.setText(kFile, "mesh_checksum", fingerprint(bytesIn(facts.mesh->cellCorners)));
    file.setNumbers(kFile, "mesh_centres", NetcdfType::Double, someCentres(*facts.mesh));
  }

  file.addDimension("digit", 16);
  std::vector<int> variables;
  for (const StateArray& array : facts.stateArrays) {
    file.addDimension(array.name + "_item", array.items);
    file.addDimension(array.name + "_level", array.levels);
    variables.push_back(file.addVariable(array.name, typeOf(array), {array.name + "_item", array.name + "_level"}));
    file.addVariable(array.name + "_checksum", NetcdfType::Char, {"digit"});
  }
  for (std::size_t number = 0; number < variables.size(); ++number) {
    const StateArray& array = facts.stateArrays[number];
    (typeOf(array) == NetcdfType::Double ? writeArray<double> : writeArray<float>)(file, variables[number], array,
                                                                                   workload, executor);
  }
  file.flush();  // Closing does not report every failure.
  file.close();
  output.publish();
}

bool isCheckpoint(const NetcdfFile& file) { return file.attributes().type(kFormatKey).has_value(); }

CheckpointInfo readCheckpointInfo(const std::filesystem::path& path) {
  const NetcdfFile file(path);
  const NetcdfAttributes attributes = file.attributes();
  if (!isCheckpoint(file))
    throw InputError(fmt::format("{} is not a checkpoint; --checkpoint writes one.", path.string()));
  if (const double format = attributes.number(kFormatKey).value_or(0); format != kFormat)
    throw otherFormat(path.string(), fmt::to_string(format), kFormat);
  CheckpointInfo info{.workload = attributes.text("workload"),
                      .step = std::llround(attributes.number("step").value_or(-1)),
                      .endStep = std::llround(attributes.number("end_step").value_or(-1))};
  for (const std::string& name : attributes.names()) {
    if (name.starts_with(kSettingPrefix)) info.settings[name.substr(kSettingPrefix.size())] = attributes.text(name);
  }
  if (attributes.text("checksum") != checksumOf(info))
    throw InputError(fmt::format("{} is damaged: its settings fail their checksum.", path.string()));
  return info;
}

void restoreCheckpoint(const std::filesystem::path& path, Workload& workload, Executor& executor) {
  const NetcdfFile file(path);
  requireSameModel(file, workload.facts());
  for (const StateArray& array : workload.facts().stateArrays)
    (typeOf(array) == NetcdfType::Double ? restoreArray<double> : restoreArray<float>)(file, array, workload, executor);
}

}  // namespace isobar::engine::fields
