#pragma once

#include <string>

namespace isobar::engine {

/// Four significant figures, with an exponent only for the very small or large: "946.7", "14690", "2.02e-10".
std::string numberText(double value);

/// "1.5 GiB", "640 B".
std::string bytesText(double bytes);

/// Three significant figures and a unit: "84.0 µs", "1.25 s".
std::string durationText(double nanoseconds);

/// "58.4° N, 129.0° E", from degrees.
std::string placeText(double latitude, double longitude);

/// Replaces control characters, so that text from a file cannot command a terminal.
std::string printable(std::string text);

}  // namespace isobar::engine
