#pragma once

// Taking text apart, and matching names that files spell in many ways.

#include <algorithm>
#include <string>
#include <vector>

namespace isobar::engine {

/// The parts of `text` between any of the separators, without empty ones.
inline std::vector<std::string> wordsOf(std::string_view text, std::string_view separators = " \t\n,") {
  std::vector<std::string> words;
  for (std::size_t first = 0; (first = text.find_first_not_of(separators, first)) != std::string_view::npos;)
    first += words.emplace_back(text.substr(first, text.find_first_of(separators, first) - first)).size();
  return words;
}

/// In lower case, with no spaces at either end.
inline std::string folded(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

inline bool isOneOf(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

inline bool mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

}  // namespace isobar::engine
