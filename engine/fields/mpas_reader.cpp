// MPAS: verticesOnCell counts from 1, and nEdgesOnCell says how much of each row is used.

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/connectivity.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

/// Of the "Cell" or the "Vertex"; none if the file lacks them.
std::vector<Vector3> pointsOf(const NetcdfFile& file, const std::string& place) {
  const Coordinates pair{file.find("lat" + place), file.find("lon" + place)};
  if (pair.latitude && pair.longitude) return readPoints(file, pair);
  if (!file.find("x" + place)) return {};
  return readCartesian(file, ("x" + place).c_str(), ("y" + place).c_str(), ("z" + place).c_str());
}

}  // namespace

std::optional<Grid> readMpasGrid(const NetcdfFile& file) {
  const NetcdfVariable* table = file.find("verticesOnCell");
  if (folded(file.attributes().text("on_a_sphere")) == "no")
    throw InputError(fmt::format("The mesh in {} is on a plane: on_a_sphere is NO.", file.path().string()));
  const std::vector<Vector3> vertices = table ? pointsOf(file, "Vertex") : std::vector<Vector3>();
  if (vertices.empty()) return std::nullopt;

  Grid grid{
      .format = "MPAS",
      .structure = {"maxEdges", "maxEdges2", "vertexDegree", "TWO", "nEdgesOnCell", "indexToCellID", "indexToVertexID",
                    "xCell", "yCell", "zCell", "latVertex", "lonVertex", "xVertex", "yVertex", "zVertex"}};
  grid.setCorners({"nVertices", vertices.size()}, vertices);
  addCells(grid, file,
           {.table = *table,
            .isTransposed = table->dimensions.size() == 2 && table->dimensions[1].name == "nCells",
            .firstIndex = 1,
            .sideCounts = file.find("nEdgesOnCell") ? file.read<double>("nEdgesOnCell") : std::vector<double>(),
            .centres = pointsOf(file, "Cell")});
  return grid;
}

}  // namespace isobar::engine::fields
