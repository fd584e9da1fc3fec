#include "engine/fields/coordinates.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/words.h"
#include "engine/exec/device.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {
namespace {

/// `stem` is "lat" or "lon".
bool isCoordinate(const NetcdfVariable& variable, const std::string& stem, const std::string& full,
                  const std::string& direction) {
  if (!variable.isNumeric() || variable.dimensions.empty()) return false;
  const std::string standard = folded(variable.attributes.text("standard_name"));
  const std::string units = folded(variable.attributes.text("units"));
  if (standard == full) return true;
  if (standard.starts_with("grid_") || standard.starts_with("projection_")) return false;
  if (const auto words = wordsOf(units, "_ "); units.starts_with("degree")) {
    if (units.ends_with(direction) || words.back() == direction.substr(0, 1)) return true;
    if (words.size() == 1 && units.back() == direction[0] && units != "degree") return true;
  }
  const std::string name = folded(variable.name);
  const auto isNamed = [&](const std::string& word) {
    return isOneOf(name, {word, word + "s", "c" + word, "x" + word, "t" + word, word + "cell", "nav_" + word,
                          word + "_rho", "geo" + word, "grid_center_" + word});
  };
  return (units.empty() || mentions(units, {"deg", "rad"}))
         && (isNamed(stem) || isNamed(full) || (stem == "lon" && isNamed("long")));
}

bool liesOn(const NetcdfVariable& variable, const std::vector<NetcdfDimension>& dimensions) {
  return std::ranges::all_of(dimensions, [&](const auto& one) { return std::ranges::count(variable.dimensions, one); });
}

/// 0 if the two are no pair.
int meritOf(const NetcdfFile& file, const Coordinates& pair) {
  const NetcdfVariable& latitude = *pair.latitude;
  const NetcdfVariable& longitude = *pair.longitude;
  const std::size_t rank = latitude.dimensions.size();
  if (longitude.dimensions.size() != rank || rank > (pair.isRectilinear() ? 1 : 3)) return 0;
  const std::vector<NetcdfDimension> dimensions = pair.dimensions();
  int merit = !pair.isRectilinear() || (latitude.name == dimensions[0].name && longitude.name == dimensions[1].name);
  for (const NetcdfVariable& variable : file.variables()) {
    if (!liesOn(variable, dimensions)) continue;
    const std::vector<std::string> named = wordsOf(variable.attributes.text("coordinates"));
    merit += std::ranges::count(named, latitude.name) && std::ranges::count(named, longitude.name) ? 8 : 4;
  }
  // MPAS has as much on its edges as on its cells.
  if (merit > 0 && isOneOf(latitude.name, {"latCell", "clat", "grid_center_lat"})) merit += 1 << 20;
  return merit + (merit > 0 && latitude.name.front() == longitude.name.front());
}

/// The first of any times.
Slab placesOf(const NetcdfVariable& variable) {
  Slab slab = Slab::whole(variable);
  if (slab.count.size() == 3) slab.count[0] = 1;
  return slab;
}

std::optional<double> statedDegrees(const Coordinates& pair) {
  const std::string units = folded(pair.latitude->attributes.text("units") + pair.longitude->attributes.text("units"));
  if (mentions(units, {"deg"})) return 1;
  return mentions(units, {"rad"}) ? std::optional(1 / kDegree) : std::nullopt;
}

}  // namespace

bool isLatitude(const NetcdfVariable& variable) { return isCoordinate(variable, "lat", "latitude", "north"); }

bool isLongitude(const NetcdfVariable& variable) { return isCoordinate(variable, "lon", "longitude", "east"); }

std::set<std::string> boundsIn(const NetcdfFile& file) {
  std::set<std::string> names;
  for (const NetcdfVariable& variable : file.variables()) names.insert(variable.attributes.text("bounds"));
  return names;
}

std::vector<NetcdfDimension> Coordinates::dimensions() const {
  const std::vector<NetcdfDimension>& own = latitude->dimensions;
  if (isRectilinear()) return {own[0], longitude->dimensions[0]};
  return {own.begin() + (own.size() == 3), own.end()};
}

std::optional<Coordinates> findCentres(const NetcdfFile& file) {
  const std::set<std::string> bounds = boundsIn(file);
  std::vector<const NetcdfVariable*> latitudes;
  std::vector<const NetcdfVariable*> longitudes;
  for (const NetcdfVariable& variable : file.variables()) {
    if (bounds.contains(variable.name)) continue;
    if (isLatitude(variable)) latitudes.push_back(&variable);
    if (isLongitude(variable)) longitudes.push_back(&variable);
  }
  std::optional<Coordinates> best;
  int most = 0;
  for (const NetcdfVariable* latitude : latitudes) {
    for (const NetcdfVariable* longitude : longitudes) {
      if (const int merit = meritOf(file, {latitude, longitude}); merit > most) {
        most = merit;
        best = {latitude, longitude};
      }
    }
  }
  return best;
}

double degreesPerUnit(const NetcdfFile& file, const Coordinates& pair) {
  if (const std::optional<double> stated = statedDegrees(pair)) return *stated;
  const auto exceeds = [&](const NetcdfVariable& variable, double degrees) {
    return std::ranges::any_of(readValues(file, variable, placesOf(variable)),
                               [&](double value) { return std::abs(value) > 1.0001 * degrees * kDegree; });
  };
  return exceeds(*pair.latitude, 90) || exceeds(*pair.longitude, 360) ? 1 : 1 / kDegree;
}

void requireLatitude(const NetcdfFile& file, const NetcdfVariable& variable, double latitude) {
  if (!(std::abs(latitude) > 90.01)) return;
  throw InputError(fmt::format("{} is not on a sphere: {} holds a latitude of {:g} degrees.", file.path().string(),
                               variable.name, latitude));
}

void requireMeshFits(const NetcdfFile& file, std::size_t cells) {
  constexpr double kBytesPerCell = 160;  // The polygons as they grow, their record and a few slices.
  const auto room = static_cast<double>(freeHostBytes());
  const double needed = kBytesPerCell * static_cast<double>(cells);
  if (needed <= room) return;
  throw MemoryError(fmt::format("The {} cells of {} need {} of memory, and {} is free.", cells, file.path().string(),
                                bytesText(needed), bytesText(room)),
                    needed - room);
}

std::vector<Vector3> pointsFrom(const NetcdfFile& file, const Coordinates& pair, const Slab& slab, double degrees) {
  if (Slab::whole(*pair.latitude).count != Slab::whole(*pair.longitude).count) {
    throw InputError(fmt::format("{} and {} in {} differ in shape.", pair.latitude->name, pair.longitude->name,
                                 file.path().string()));
  }
  requireMeshFits(file, slab.size() / 2);  // Of corners, there are about two to a cell.
  const std::vector<double> latitudes = readValues(file, *pair.latitude, slab);
  const std::vector<double> longitudes = readValues(file, *pair.longitude, slab);
  std::vector<Vector3> points(latitudes.size());
  for (std::size_t place = 0; place < points.size(); ++place) {
    requireLatitude(file, *pair.latitude, degrees * latitudes[place]);
    points[place] = pointAt(degrees * latitudes[place], degrees * longitudes[place]);
  }
  return points;
}

std::vector<Vector3> readPoints(const NetcdfFile& file, const Coordinates& pair) {
  return pointsFrom(file, pair, placesOf(*pair.latitude), degreesPerUnit(file, pair));
}

std::vector<Vector3> readCartesian(const NetcdfFile& file, const char* x, const char* y, const char* z) {
  const Slab slab = Slab::whole(file.need(x));
  requireMeshFits(file, slab.size() / 2);
  const auto along = [&](const char* name) { return readValues(file, file.need(name), slab); };
  const std::vector<double> xs = along(x);
  const std::vector<double> ys = along(y);
  const std::vector<double> zs = along(z);
  std::vector<Vector3> points(xs.size());
  for (std::size_t place = 0; place < points.size(); ++place)
    points[place] = normalized({xs[place], ys[place], zs[place]});
  return points;
}

bool liesAt(const NetcdfFile& file, const Coordinates& pair, std::size_t place, Vector3 point, double within) {
  const std::vector<NetcdfDimension> dimensions = pair.dimensions();
  const auto valueOf = [&](const NetcdfVariable& variable) {
    Slab slab;
    for (const NetcdfDimension& dimension : variable.dimensions) {
      const std::size_t width = dimensions.back().length;
      slab.start.push_back(dimension == dimensions.back() ? place % width
                           : dimension == dimensions[0]   ? place / width
                                                          : 0);
      slab.count.push_back(1);
    }
    return readValues(file, variable, slab).front();
  };
  const double latitude = valueOf(*pair.latitude);
  const double longitude = valueOf(*pair.longitude);
  const auto fits = [&](double degrees) {
    return !(norm(pointAt(degrees * latitude, degrees * longitude) - point) > within);
  };
  const std::optional<double> stated = statedDegrees(pair);
  return stated ? fits(*stated) : fits(1) || fits(1 / kDegree);
}

}  // namespace isobar::engine::fields
