#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace isobar::engine {

enum class Backend { Serial, OpenMp, Cuda };

/// "serial", "openmp" or "cuda".
std::string_view backendName(Backend backend);

struct Device {
  std::string name;
  Backend backend = Backend::Serial;
  int index = 0;  ///< CUDA's device number.
  int units = 1;  ///< Multiprocessors, or CPU threads.
  int computeMajor = 0;
  int computeMinor = 0;
  std::size_t memoryBytes = 0;

  // What one multiprocessor holds.
  int threadsPerUnit = 0;
  int blocksPerUnit = 0;
  std::size_t sharedBytesPerUnit = 0;
};

struct DeviceList {
  std::vector<Device> devices;  ///< Fastest first; the CPU back ends are always there.
  std::string whyNoGpu;         ///< One sentence, when the list holds no GPU.
  std::string driverCuda;       ///< The latest CUDA that the driver supports, such as "13.0"; empty with no driver.
};

DeviceList findDevices();

/// Picks by "auto" (or nothing), "cuda", "openmp" or "serial"; `gpu` chooses among several cards. Throws InputError.
Device chooseDevice(std::string_view backend, int gpu = 0);

/// Main memory that a new allocation can take without swapping or passing a limit set on this process or its group.
std::size_t freeHostBytes();

}  // namespace isobar::engine
