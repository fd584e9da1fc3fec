#include "engine/core/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace isobar::engine {

std::string numberText(double value) {
  const double size = std::abs(value);
  if (size >= 1000 && size < 1e6) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value, size >= 1e-3 && size < 1000 ? 4 : 3);
}

std::string bytesText(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

std::string durationText(double nanoseconds) {
  constexpr std::array kUnits{"ns", "µs", "ms", "s"};
  double value = nanoseconds;
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  const int decimals = unit == 0 || std::abs(value) >= 99.95 ? 0 : std::abs(value) >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", value, decimals, kUnits[unit]);
}

std::string placeText(double latitude, double longitude) {
  return fmt::format("{:.1f}° {}, {:.1f}° {}", std::abs(latitude), latitude < 0 ? 'S' : 'N', std::abs(longitude),
                     longitude < 0 ? 'W' : 'E');
}

std::string printable(std::string text) {
  for (char& byte : text) {
    if (static_cast<unsigned char>(byte) < 0x20 || byte == 0x7f) byte = '?';
  }
  return text;
}

std::string shellQuoted(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += R"('\'')" : word += letter;
  return word + "'";
}

std::string csvCell(const std::string& text) {
  if (text.empty() || parseNumber<double>(text)) return text;
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace isobar::engine
