#pragma once

#include <charconv>
#include <optional>
#include <string>

namespace isobar::engine {

/// The number that the whole of `text` spells, in any locale.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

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

/// One word for a POSIX shell, whatever it holds.
std::string shellQuoted(const std::string& text);

/// Quoted, and with a leading apostrophe where a spreadsheet would take text for a formula.
std::string csvCell(const std::string& text);

}  // namespace isobar::engine
