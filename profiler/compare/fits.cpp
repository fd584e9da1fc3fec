#include "profiler/compare/fits.h"

#include <algorithm>

namespace isobar::profiler {

LinkFit fitLink(const wire::Curve& curve) {
  // The normal equations of latency a + b / rate = 1, where a = 1 / time and b = work / time.
  double aa = 0;
  double ab = 0;
  double bb = 0;
  double sumA = 0;
  double sumB = 0;
  for (int point = 0; point < curve.x_size(); ++point) {
    const double a = 1 / curve.seconds(point);
    const double b = curve.work(point) * a;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    sumA += a;
    sumB += b;
  }
  const double determinant = aa * bb - ab * ab;
  return {(sumA * bb - sumB * ab) / determinant, determinant / (sumB * aa - sumA * ab)};
}

double speedupAt(const wire::Curve& curve, int point) {
  return curve.work(point) / curve.seconds(point) / (curve.work(0) / curve.seconds(0));
}

double serialShare(const wire::Curve& curve) {
  double along = 0;
  double squares = 0;
  for (int point = 1; point < curve.x_size(); ++point) {
    const double ideal = 1 / curve.x(point);
    along += (1 - ideal) * (1 / speedupAt(curve, point) - ideal);
    squares += (1 - ideal) * (1 - ideal);
  }
  return squares > 0 ? std::clamp(along / squares, 0.0, 1.0) : 0;
}

}  // namespace isobar::profiler
