#pragma once

// The kernels that pack a halo's items into messages, and unpack them.

#include <cstddef>
#include <cstdint>

#include "engine/exec/host_device.h"

namespace isobar::engine {

struct alignas(16) HaloWord {
  std::uint64_t bits[2];
};

/// What each item has in one array, or in each of several like it. All is counted in words.
struct Strip {
  HaloWord* first = nullptr;
  int words = 0;
  int pitch = 0;
  int arrays = 1;
  std::size_t arrayPitch = 0;
};

struct HaloView {
  static constexpr int kMostStrips = 4;

  Strip strips[kMostStrips];
  int wordsInItem = 0;
  int count = 0;
  const int* items = nullptr;
  HaloWord* messages = nullptr;

  /// A thread takes word `lane` of each strip, and every `lanes` after it.
  template <bool Packs>
  ISOBAR_HD void move(int entry, int lane, int lanes) const {
    HaloWord* packed = messages + static_cast<std::size_t>(entry) * wordsInItem;
    const std::size_t item = items[entry];
    for (const Strip& strip : strips) {
      for (int array = 0; array < strip.arrays; ++array, packed += strip.words) {
        for (int word = lane; word < strip.words; word += lanes) {
          HaloWord& kept = strip.first[array * strip.arrayPitch + item * strip.pitch + word];
          (Packs ? packed[word] : kept) = Packs ? kept : packed[word];
        }
      }
    }
  }
};

/// On a GPU, so many threads share an item.
inline constexpr int kHaloLanes = 8;
const void* haloKernel(bool packs);

}  // namespace isobar::engine
