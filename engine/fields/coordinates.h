#pragma once

// Finding and reading a file's latitudes and longitudes.

#include "engine/fields/grid.h"

namespace isobar::engine::fields {

/// By its standard name, its units or a well-known name.
bool isLatitude(const NetcdfVariable& variable);
bool isLongitude(const NetcdfVariable& variable);

/// The variables that `bounds` attributes name.
std::set<std::string> boundsIn(const NetcdfFile& file);

struct Coordinates {
  const NetcdfVariable* latitude = nullptr;
  const NetcdfVariable* longitude = nullptr;

  /// Each is an axis of its own.
  bool isRectilinear() const { return latitude->dimensions != longitude->dimensions; }
  /// Those of the places: one or two, without the time that some models put in front.
  std::vector<NetcdfDimension> dimensions() const;
};

/// The pair that most of the file's variables lie on.
std::optional<Coordinates> findCentres(const NetcdfFile& file);

/// Degrees in one unit of a pair. Without units, values that all fit in radians are taken as such.
double degreesPerUnit(const NetcdfFile& file, const Coordinates& pair);

/// A point for each place of a pair that is not rectilinear, NaN where one is missing. Throws InputError for a
/// latitude beyond a pole.
std::vector<Vector3> readPoints(const NetcdfFile& file, const Coordinates& pair);
/// The same from any two variables of one shape.
std::vector<Vector3> pointsFrom(const NetcdfFile& file, const Coordinates& pair, const Slab& slab, double degrees);
/// Throws InputError if a latitude [degrees] lies beyond a pole.
void requireLatitude(const NetcdfFile& file, const NetcdfVariable& variable, double latitude);

/// From three variables in Cartesian coordinates of any radius.
std::vector<Vector3> readCartesian(const NetcdfFile& file, const char* x, const char* y, const char* z);

/// Whether the file puts a place at a point, within a distance on the unit sphere. It reads only that place.
bool liesAt(const NetcdfFile& file, const Coordinates& pair, std::size_t place, Vector3 point, double within);

/// Throws MemoryError if a mesh of so many cells would not fit in memory.
void requireMeshFits(const NetcdfFile& file, std::size_t cells);

}  // namespace isobar::engine::fields
