// CF latitude-longitude with an axis for each. Cells are numbered from the south and from longitude 0, whatever the
// file's order, so that two files of one grid give one mesh.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/core/error.h"
#include "engine/fields/readers.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {
namespace {

/// Ascending, in degrees.
struct Axis {
  std::vector<double> centres;
  std::vector<double> edges;  ///< One more.
  std::vector<std::size_t> sources;
  bool hasBounds = false;
};

/// The longitude that means the same and is nearest to another.
double near(double longitude, double other) { return other + std::remainder(longitude - other, 360); }

Axis readAxis(const NetcdfFile& file, const NetcdfVariable& variable, double degrees, bool isPeriodic) {
  std::vector<double> values = readValues(file, variable);
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] *= degrees;
    if (std::isnan(values[index]))
      throw InputError(fmt::format("The axis {} in {} has missing values.", variable.name, file.path().string()));
    if (!isPeriodic) requireLatitude(file, variable, values[index]);
    if (isPeriodic && index > 0) values[index] = near(values[index], values[index - 1]);
  }
  Axis axis{.sources = std::vector<std::size_t>(values.size())};
  std::iota(axis.sources.begin(), axis.sources.end(), 0);
  std::ranges::stable_sort(axis.sources, {}, [&](std::size_t source) { return values[source]; });
  // Some files repeat their first columns at the end.
  const double end = values[axis.sources[0]] + 360 - 1e-4;
  while (values[axis.sources.back()] >= end) axis.sources.pop_back();
  for (const std::size_t source : axis.sources) axis.centres.push_back(values[source]);

  const std::vector<double>& centres = axis.centres;
  const NetcdfVariable* bounds = file.find(variable.attributes.text("bounds"));
  axis.hasBounds = bounds && Slab::whole(*bounds).count == std::vector<std::size_t>{values.size(), 2};
  if (axis.hasBounds) {
    const std::vector<double> pairs = readValues(file, *bounds);
    const auto bound = [&](std::size_t index, int side) {
      const double value = degrees * pairs[2 * axis.sources[index] + side];
      return isPeriodic ? near(value, centres[index]) : value;
    };
    for (std::size_t index = 0; index < centres.size(); ++index)
      axis.edges.push_back(std::min(bound(index, 0), bound(index, 1)));
    axis.edges.push_back(std::max(bound(centres.size() - 1, 0), bound(centres.size() - 1, 1)));
  } else if (centres.size() > 1) {
    axis.edges.push_back(1.5 * centres[0] - 0.5 * centres[1]);
    for (std::size_t index = 1; index < centres.size(); ++index)
      axis.edges.push_back(std::midpoint(centres[index - 1], centres[index]));
    axis.edges.push_back(2 * centres.back() - axis.edges.back());
  }
  return axis;
}

/// Returns whether the columns go right round, and if so makes the first the one at longitude 0.
bool closeCircle(Axis& columns) {
  const std::size_t count = columns.centres.size();
  const double span = columns.edges.back() - columns.edges.front();
  if (span < 360 - 0.25 * span / static_cast<double>(count)) return false;
  const auto eastOfZero = [](double longitude) { return near(longitude + 1e-4, 180); };
  const auto first = std::ranges::min_element(columns.centres, {}, eastOfZero) - columns.centres.begin();
  columns.edges.pop_back();
  std::rotate(columns.centres.begin(), columns.centres.begin() + first, columns.centres.end());
  std::rotate(columns.edges.begin(), columns.edges.begin() + first, columns.edges.end());
  std::rotate(columns.sources.begin(), columns.sources.begin() + first, columns.sources.end());
  return true;
}

/// The rows of a global grid reach a pole that is less than about one row away.
void reachPoles(Axis& rows, bool isGlobal) {
  const std::size_t last = rows.centres.size() - 1;
  for (const std::size_t row : {std::size_t{0}, last}) {
    const double height = rows.edges[row + 1] - rows.edges[row];
    for (double* edge : {&rows.edges[row], &rows.edges[row + 1]}) {
      const bool isOuter = edge == &rows.edges.front() || edge == &rows.edges.back();
      const double gap = isGlobal && isOuter && !rows.hasBounds ? 0.75 * height : 1e-4;
      if (std::abs(*edge) >= 90 - gap) *edge = std::copysign(90, *edge);
    }
    if (std::abs(rows.centres[row]) > 90 - 1e-4)
      rows.centres[row] = std::midpoint(rows.edges[row], rows.edges[row + 1]);
  }
}

}  // namespace

std::optional<Grid> readLatLon(const NetcdfFile& file, const Coordinates& centres) {
  const std::vector<NetcdfDimension> places = centres.dimensions();
  if (!centres.isRectilinear() || placesIn(places) < 2) return std::nullopt;
  requireMeshFits(file, placesIn(places));
  const double degrees = degreesPerUnit(file, centres);
  Axis rows = readAxis(file, *centres.latitude, degrees, false);
  Axis columns = readAxis(file, *centres.longitude, degrees, true);
  if (rows.edges.empty() || columns.centres.size() < 2) return std::nullopt;
  reachPoles(rows, closeCircle(columns));

  Grid grid{.format = "latitude-longitude", .cells = {places}};
  std::vector<std::uint32_t> below;
  for (std::size_t edge = 0; edge < rows.edges.size(); ++edge) {
    std::vector<std::uint32_t> above;
    for (const double longitude : columns.edges) {
      const bool isSamePole = std::abs(rows.edges[edge]) == 90 && !above.empty();
      above.push_back(isSamePole ? above[0] : grid.addCorner(pointAt(rows.edges[edge], longitude)));
    }
    for (std::size_t west = 0; edge > 0 && west < columns.centres.size(); ++west) {
      const std::size_t east = (west + 1) % columns.edges.size();
      grid.addCell(rows.sources[edge - 1] * places[1].length + columns.sources[west],
                   {below[west], below[east], above[east], above[west]},
                   pointAt(rows.centres[edge - 1], columns.centres[west]));
    }
    below = std::move(above);
  }
  return grid;
}

}  // namespace isobar::engine::fields
