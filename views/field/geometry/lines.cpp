#include "views/field/geometry/lines.h"

#include <shapefil.h>

#include <algorithm>
#include <memory>

#include "views/field/geometry/neighbours.h"
#include "views/field/geometry/surface.h"

namespace isobar::views {
namespace {

using engine::kDegree;

/// Lines of the graticule at multiples of `every` degrees, from `first` to `last`.
struct Rulings {
  double every = 30;
  double first = 0;
  double last = 0;

  Rulings(double middle, double pixelsPerDegree, double reachPixels, double least, double most) {
    for (const double finer : {15.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01}) {
      if (finer * pixelsPerDegree >= 85) every = finer;
    }
    const double reach = every * (std::min(reachPixels / (every * pixelsPerDegree), 24.0) + 1);
    first = std::max(least, every * std::floor((middle - reach) / every));
    last = std::min(most, every * std::ceil((middle + reach) / every));
  }
  int count() const { return static_cast<int>(std::lround((last - first) / every)) + 1; }
  double at(int index) const { return every * std::round(first / every + index); }
};

/// Draws one parallel or meridian. It is named furthest to the left, or else at the bottom or nearest the equator.
void addRuling(Graticule& graticule, const Projection& projection, Graticule::Label label, const Rulings& span) {
  constexpr int kTrialsPerSegment = 6;
  const MapKind kind = projection.viewpoint().kind;
  const double end = label.isLatitude ? HUGE_VAL : kind == MapKind::Flat ? 90 : 90 - span.every / 3;
  const double from = std::max(span.first, -end);
  const double to = std::min(span.last, end);
  const int trials = kTrialsPerSegment * static_cast<int>(std::ceil((to - from) / std::min(4.0, span.every / 4)));
  double best = HUGE_VAL;
  for (int trial = 0; trial <= trials && trials > 0; ++trial) {
    const double along = std::lerp(from, to, static_cast<double>(trial) / trials);
    const Vector3 point =
        label.isLatitude ? engine::pointAt(label.degrees, along) : engine::pointAt(along, label.degrees);
    if (trial % kTrialsPerSegment == 0) trial == 0 ? graticule.lines.moveTo(point) : graticule.lines.lineTo(point);
    const std::optional<Pixel> at = projection.pixelOf(point);
    const bool isOnRim =
        projection.facing(point) < 0.4 || (projection.viewpoint().isPolar() && std::abs(point.z) < 0.42);
    if (!at || isOnRim || at->x < 0 || at->x > projection.width() || at->y < 0 || at->y > projection.height()) {
      continue;
    }
    const double cost = label.isLatitude ? at->x : kind == MapKind::Flat ? -at->y : std::abs(along);
    if (cost < best) label.at = *at;
    best = std::min(best, cost);
  }
  // A meridian beyond the pole shows too little of itself to be worth naming.
  const Viewpoint& view = projection.viewpoint();
  const bool isBeyond = kind == MapKind::Globe && !label.isLatitude && std::abs(view.latitude) < 65
                        && std::abs(std::remainder(label.degrees - view.longitude, 360)) > 80;
  const bool isCrowded = kind == MapKind::Flat && !label.isLatitude && projection.pixelsPerDegree() < 1.8
                         && std::fmod(label.degrees, 60) != 0;
  if (best < HUGE_VAL && !isBeyond && !isCrowded) graticule.labels.push_back(label);
}

}  // namespace

void Lines::lineTo(Vector3 point) {
  const auto last = static_cast<std::uint32_t>(points.size() - 1);
  segments.push_back({last, last + 1});
  moveTo(point);
}

void Lines::arcTo(Vector3 point) {
  const Vector3 from = widened(points.back());
  if (!isBent(normalized(from), normalized(point))) return lineTo(point);
  arcTo(normalized(from + point));
  arcTo(point);
}

void Lines::addPath(std::span<const Pixel> path) {
  for (const Pixel& at : path) &at == path.data() ? moveTo({at.x, at.y, 0}) : lineTo({at.x, at.y, 0});
}

Lines edgesOf(const MeshView& mesh) {
  const Neighbours neighbours(mesh);
  Lines lines;
  for (std::uint32_t corner = 0; corner < mesh.cornerCount(); ++corner) lines.moveTo(normalized(mesh.corner(corner)));
  mesh.forEachSide([&](std::uint32_t cell, std::uint32_t from, std::uint32_t to) {
    if (neighbours.across(from, to) < cell) return;
    const Vector3 start = widened(lines.points[from]);
    const Vector3 end = widened(lines.points[to]);
    if (!isBent(start, end)) return lines.segments.push_back({from, to});
    lines.moveTo(start);
    lines.arcTo(end);
  });
  return lines;
}

Lines readCoastlines(const std::string& shapefile) {
  const std::unique_ptr<SHPInfo, decltype(&SHPClose)> file(SHPOpen(shapefile.c_str(), "rb"), SHPClose);
  Lines lines;
  for (int index = 0; file && index < file->nRecords; ++index) {
    const std::unique_ptr<SHPObject, decltype(&SHPDestroyObject)> land(SHPReadObject(file.get(), index),
                                                                       SHPDestroyObject);
    // Polygons are cut along the date line and closed at the pole; those sides are not coast.
    const auto isOnCut = [&](int vertex) {
      return std::abs(land->padfX[vertex]) > 179.99 || land->padfY[vertex] < -89.9;
    };
    for (int part = 0; land && part < land->nParts; ++part) {
      const int first = land->panPartStart[part];
      const int end = part + 1 < land->nParts ? land->panPartStart[part + 1] : land->nVertices;
      for (int vertex = first; vertex < end; ++vertex) {
        const Vector3 point = engine::pointAt(land->padfY[vertex], land->padfX[vertex]);
        vertex == first || (isOnCut(vertex) && isOnCut(vertex - 1)) ? lines.moveTo(point) : lines.lineTo(point);
      }
    }
  }
  return lines;
}

Graticule graticuleOf(const Projection& projection) {
  const Viewpoint& view = projection.viewpoint();
  const double perDegree = projection.pixelsPerDegree();
  const double reach = std::hypot(projection.width(), projection.height() / std::cos(view.tilt * kDegree));
  const double parallel = view.kind == MapKind::Flat ? 1 : std::max(std::cos(view.latitude * kDegree), 1e-9);
  const Rulings latitudes(view.latitude, perDegree, reach, -90, 90);
  const double facing = 30 * std::round(view.longitude / 30);
  const bool seesPole = view.kind != MapKind::Flat && (90 - std::abs(view.latitude)) * perDegree < reach / 2;
  const Rulings longitudes(view.longitude, seesPole ? 1e-9 : perDegree * parallel, reach, facing - 180, facing + 180);

  Graticule graticule;
  for (int index = 0; index < latitudes.count(); ++index) {
    if (std::abs(latitudes.at(index)) < 90 - 1e-6)
      addRuling(graticule, projection, {.degrees = latitudes.at(index), .isLatitude = true}, longitudes);
  }
  for (int index = 0; index < longitudes.count() && longitudes.at(index) < longitudes.first + 360 - 1e-6; ++index)
    addRuling(graticule, projection, {.degrees = longitudes.at(index)}, latitudes);
  return graticule;
}

}  // namespace isobar::views
