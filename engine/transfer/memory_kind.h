#pragma once

#include <array>

namespace isobar::engine::transfer {

enum class Memory {
  Pageable,
  Pinned,
  Registered,  ///< Allocated as usual, and pinned afterwards.
  Mapped,      ///< Pinned, and read or written by a kernel in place of a copy.
  Staged,      ///< Pageable, and passed through pinned chunks by several threads.
};
inline constexpr std::array kMemoryNames{"pageable", "pinned", "registered", "mapped", "staged"};

enum class Direction { ToGpu, ToHost, Both };
inline constexpr std::array kDirectionNames{"host_to_device", "device_to_host", "both"};

}  // namespace isobar::engine::transfer
