#pragma once

#include <string>

namespace isobar::engine {

/// "1.5 GiB", "640 B".
std::string bytesText(double bytes);

/// Three significant figures and a unit: "84.0 µs", "1.25 s".
std::string durationText(double nanoseconds);

/// "58.4° N, 129.0° E", from degrees.
std::string placeText(double latitude, double longitude);

}  // namespace isobar::engine
