#pragma once

// What a study's curves come to.

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// time = latency + work / rate
struct LinkFit {
  double latencySeconds = 0;
  double bytesPerSecond = 0;

  double secondsFor(double bytes) const { return latencySeconds + bytes / bytesPerSecond; }
};

/// By least squares of the relative errors, so that the small sizes decide the latency and the large ones the rate.
LinkFit fitLink(const wire::Curve& curve);

/// The rate at a point of a scaling curve, over that at its first.
double speedupAt(const wire::Curve& curve, int point);

/// The share of the work that is serial, by least squares of Amdahl's time = serial + (1 - serial) / n; from 0 to 1.
double serialShare(const wire::Curve& curve);
inline double amdahlSpeedup(double serial, double count) { return 1 / (serial + (1 - serial) / count); }

}  // namespace isobar::profiler
