#include "engine/fields/connectivity.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/fields/coordinates.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {

void addCells(Grid& grid, const NetcdfFile& file, const Connectivity& connectivity) {
  const NetcdfVariable& table = connectivity.table;
  const auto fault = [&](const std::string& what) {
    return InputError(fmt::format("The mesh in {} is unusable: {} {}.", file.path().string(), table.name, what));
  };
  if (table.dimensions.size() != 2) throw fault("must have two dimensions");
  const NetcdfDimension& cells = table.dimensions[connectivity.isTransposed];
  const NetcdfDimension& slots = table.dimensions[!connectivity.isTransposed];
  requireMeshFits(file, cells.length);
  for (const std::size_t length : {connectivity.sideCounts.size(), connectivity.centres.size()}) {
    if (length != 0 && length != cells.length) throw fault(fmt::format("has {} cells, not {}", cells.length, length));
  }
  grid.cells.dimensions = {cells};
  grid.structure.insert({table.name, slots.name});

  const std::vector<double> numbers = readValues(file, table);
  const auto corners = static_cast<double>(grid.corners.sources.size());
  const int first = connectivity.firstIndex.value_or(std::ranges::count(numbers, corners) > 0);
  for (std::size_t cell = connectivity.firstCell; cell < cells.length; ++cell) {
    std::vector<std::uint32_t> ring;
    for (std::size_t slot = 0; slot < slots.length; ++slot) {
      if (!connectivity.sideCounts.empty() && static_cast<double>(slot) >= connectivity.sideCounts[cell]) break;
      const double number =
          numbers[connectivity.isTransposed ? slot * cells.length + cell : cell * slots.length + slot];
      if (number - first >= corners)
        throw fault(
            fmt::format("names corner {:.0f}, but they run from {} to {:.0f}", number, first, corners + first - 1));
      if (number >= first) ring.push_back(static_cast<std::uint32_t>(number - first));
    }
    grid.addCell(cell, std::move(ring), connectivity.centres.empty() ? Vector3{NAN} : connectivity.centres[cell]);
  }
}

}  // namespace isobar::engine::fields
