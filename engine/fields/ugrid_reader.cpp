// UGRID: a variable with the role mesh_topology names the nodes, and a table of each face's nodes.

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/connectivity.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

/// The two that an attribute of the mesh names, in either order, or else any pair along their dimension.
std::optional<Coordinates> pairNamed(const NetcdfFile& file, const NetcdfVariable& mesh, const char* attribute) {
  std::vector<const NetcdfVariable*> named;
  for (const std::string& name : wordsOf(mesh.attributes.text(attribute))) {
    if (const NetcdfVariable* found = file.find(name); found && found->dimensions.size() == 1) named.push_back(found);
  }
  if (named.size() < 2) return std::nullopt;
  std::vector<const NetcdfVariable*> candidates = named;
  for (const NetcdfVariable& variable : file.variables()) {
    if (variable.dimensions == named[0]->dimensions) candidates.push_back(&variable);
  }
  const auto latitude = std::ranges::find_if(candidates, [](const auto* one) { return isLatitude(*one); });
  const auto longitude = std::ranges::find_if(candidates, [](const auto* one) { return isLongitude(*one); });
  if (latitude != candidates.end() && longitude != candidates.end()) return Coordinates{*latitude, *longitude};
  if (const std::string units = folded(named[0]->attributes.text("units"));
      !units.empty() && !mentions(units, {"deg", "rad"})) {
    throw InputError(fmt::format("The mesh in {} is on a plane: {} is in {}, and there are no longitudes.",
                                 file.path().string(), named[0]->name, units));
  }
  return mentions(folded(named[0]->name), {"lat"}) ? Coordinates{named[0], named[1]} : Coordinates{named[1], named[0]};
}

bool isTransposed(const NetcdfFile& file, const NetcdfVariable& mesh, const NetcdfVariable& table) {
  if (table.dimensions.size() != 2) return false;
  const NetcdfDimension& first = table.dimensions[0];
  const NetcdfDimension& second = table.dimensions[1];
  if (const std::string faces = mesh.attributes.text("face_dimension"); isOneOf(faces, {first.name, second.name}))
    return faces == second.name;
  for (const NetcdfVariable& variable : file.variables()) {
    const bool hasFirst = std::ranges::count(variable.dimensions, first) > 0;
    const bool hasSecond = std::ranges::count(variable.dimensions, second) > 0;
    if (variable.attributes.text("location") == "face" && hasFirst != hasSecond) return hasSecond;
  }
  constexpr std::size_t kMostSides = 16;
  return first.length >= 3 && second.length > std::max(first.length, kMostSides);
}

}  // namespace

std::optional<Grid> readUgrid(const NetcdfFile& file) {
  for (const NetcdfVariable& mesh : file.variables()) {
    const NetcdfVariable* table = file.find(mesh.attributes.text("face_node_connectivity"));
    const std::optional<Coordinates> nodes = table ? pairNamed(file, mesh, "node_coordinates") : std::nullopt;
    if (!nodes) continue;

    Grid grid{.format = "UGRID", .structure = {"node_x", "node_y", "node_z", "face_x", "face_y", "face_z"}};
    grid.setCorners(nodes->latitude->dimensions[0], readPoints(file, *nodes));
    Connectivity faces{.table = *table, .isTransposed = isTransposed(file, mesh, *table)};
    if (const double first = table->attributes.number("start_index").value_or(-1); first == 0 || first == 1)
      faces.firstIndex = static_cast<int>(first);
    if (const auto centres = pairNamed(file, mesh, "face_coordinates")) faces.centres = readPoints(file, *centres);
    addCells(grid, file, faces);
    for (const std::string& attribute : mesh.attributes.names()) {
      if (!mentions(attribute, {"_coordinates", "_connectivity"})) continue;
      for (const std::string& name : wordsOf(mesh.attributes.text(attribute))) grid.structure.insert(name);
    }
    return grid;
  }
  return std::nullopt;
}

}  // namespace isobar::engine::fields
