#include "engine/fields/delaunay.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <memory>
#include <string>

#include "engine/core/error.h"

namespace isobar::engine::fields {
namespace {

/// A small region is too flat for rounding to tell its hull. Magnifying it stereographically keeps circles circles,
/// and so keeps the triangles.
std::vector<double> magnified(std::span<const Vector3> points) {
  const Vector3 pole = points[0];
  double extent = 0;
  for (const Vector3 point : points) extent = std::max(extent, norm(point - pole));
  std::vector<double> coordinates;
  for (Vector3 point : points) {
    if (extent < 1) {
      const Vector3 flat = (1 / (extent * (1 + dot(point, pole)))) * (point - dot(point, pole) * pole);
      point = normalized(2 * flat + (1 - dot(flat, flat)) * pole);
    }
    coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  }
  return coordinates;
}

void release(qhT* qh) {
  int pieces = 0;
  int bytes = 0;
  qh_freeqhull(qh, !qh_ALL);
  qh_memfreeshort(qh, &pieces, &bytes);
  delete qh;
}

}  // namespace

std::vector<DelaunayTriangle> sphericalDelaunay(std::span<const Vector3> points) {
  std::vector<double> coordinates = magnified(points);
  const std::unique_ptr<FILE, int (*)(FILE*)> silence(std::fopen("/dev/null", "we"), std::fclose);
  const std::unique_ptr<qhT, void (*)(qhT*)> owner(new qhT, release);
  qhT* const qh = owner.get();
  qh_zero(qh, silence.get());
  std::string options = "qhull QJ";  // Joggling splits the ties of a regular lattice.
  if (qh_new_qhull(qh, 3, static_cast<int>(points.size()), coordinates.data(), False, options.data(), nullptr,
                   silence.get())) {
    throw InputError("The cell centres could not be joined into a mesh.");
  }

  std::vector<DelaunayTriangle> triangles;
  for (const facetT* facet = qh->facet_list; facet && facet->next; facet = facet->next) {
    DelaunayTriangle& triangle = triangles.emplace_back();
    for (int corner = 0; corner < 3; ++corner)
      triangle.points[corner] = qh_pointid(qh, static_cast<vertexT*>(facet->vertices->e[corner].p)->point);
    const auto [a, b, c] = triangle.points;
    const Vector3 normal = cross(points[b] - points[a], points[c] - points[a]);
    const auto joggled = [&](std::uint32_t point) {
      const double* at = qh->first_point + 3 * std::size_t{point};
      return Vector3{at[0], at[1], at[2]};
    };
    const bool isOutward = dot(cross(joggled(b) - joggled(a), joggled(c) - joggled(a)),
                               {facet->normal[0], facet->normal[1], facet->normal[2]})
                           > 0;
    triangle.radius = kDegree * angleBetween((isOutward ? 1 : -1) * normal, points[a]);
  }
  return triangles;
}

}  // namespace isobar::engine::fields
