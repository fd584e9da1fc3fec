#pragma once

// What is moved: words that are cheap to check in full.

#include <cstdint>
#include <span>

#include "engine/transfer/round.h"

namespace isobar::engine::transfer {

/// No two words within 16 GiB are the same, so one in the wrong place is seen.
inline std::uint32_t wordAt(std::size_t index) { return static_cast<std::uint32_t>(index + 1) * 2654435761U; }

inline void fillWords(std::span<std::uint32_t> words) {
#pragma omp parallel for
  for (std::size_t index = 0; index < words.size(); ++index) words[index] = wordAt(index);
}

/// How many differ from `round` of their `wordAt`.
inline std::size_t wrongWords(std::span<const std::uint32_t> words, Round round = {1, 0}) {
  std::size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong) if (words.size() > 65536)
  for (std::size_t index = 0; index < words.size(); ++index) wrong += words[index] != round(wordAt(index)) ? 1 : 0;
  return wrong;
}

}  // namespace isobar::engine::transfer
