#pragma once

// Arrays whose element type is known only at run time, and how two of them are compared on any back end.

#include <cstddef>
#include <cstdint>

#include "engine/exec/host_device.h"

namespace isobar::engine {

/// Integers, and anything else that must match bit for bit, are compared as Bytes.
enum class Elements { Bytes, Float32, Float64 };

struct Comparison {
  const void* actual = nullptr;
  const void* expected = nullptr;
  std::size_t bytes = 0;
  Elements elements = Elements::Bytes;
  /// A number passes if it is within absolute + relative |expected|, or has the same bits.
  double relative = 0;
  double absolute = 0;

  static constexpr unsigned long long kSame = ~0ULL;

  /// The arrays are taken eight bytes at a time; both are aligned to that.
  ISOBAR_HD std::size_t words() const { return (bytes + 7) / 8; }

  /// The offset in bytes of the first difference within a word, or kSame.
  ISOBAR_HD unsigned long long differenceIn(std::size_t word) const {
    if (8 * word + 8 <= bytes && at<std::uint64_t>(actual, word) == at<std::uint64_t>(expected, word)) return kSame;
    for (std::size_t byte = 8 * word; byte < 8 * word + 8 && byte < bytes; ++byte) {
      if (at<std::uint8_t>(actual, byte) == at<std::uint8_t>(expected, byte)) continue;
      const bool isClose =
          elements == Elements::Float32 ? close<float>(byte / 4) : elements == Elements::Float64 && close<double>(word);
      if (!isClose) return byte;
    }
    return kSame;
  }

 private:
  template <class T>
  ISOBAR_HD static T at(const void* array, std::size_t index) {
    return static_cast<const T*>(array)[index];
  }

  template <class Real>
  ISOBAR_HD bool close(std::size_t index) const {
    const double want = at<Real>(expected, index);
    const double error = at<Real>(actual, index) - want;
    return error - error == 0 && (error < 0 ? -error : error) <= absolute + relative * (want < 0 ? -want : want);
  }
};

}  // namespace isobar::engine
