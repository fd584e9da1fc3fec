#include "engine/exec/device.h"

#include <fmt/core.h>
#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "engine/core/error.h"
#include "engine/exec/backends.h"

namespace isobar::engine {
namespace {

/// The text after `key` and its separator, on the first line of a /proc or /sys file that starts with it.
std::string systemValue(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", key.size())));
  }
  return {};
}

std::size_t systemNumber(const std::filesystem::path& path, std::string_view key = {}) {
  return std::strtoull(systemValue(path, key).c_str(), nullptr, 10);
}

Device cpuDevice(Backend backend) {
  const std::string name = systemValue("/proc/cpuinfo", "model name");
  return {.name = name.empty() ? "CPU" : name,
          .backend = backend,
          .units = backend == Backend::OpenMp ? omp_get_max_threads() : 1,
          .memoryBytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

}  // namespace

std::string_view backendName(Backend backend) {
  return backend == Backend::Cuda ? "cuda" : backend == Backend::OpenMp ? "openmp" : "serial";
}

DeviceList findDevices() {
#if ISOBAR_HAS_CUDA
  DeviceList list = findCudaDevices();
#else
  DeviceList list{.whyNoGpu = "This build has no CUDA back end; install CUDA Toolkit 13 and build again."};
#endif
  list.devices.push_back(cpuDevice(Backend::OpenMp));
  list.devices.push_back(cpuDevice(Backend::Serial));
  return list;
}

Device chooseDevice(std::string_view backend, int gpu) {
  for (const Backend cpu : {Backend::OpenMp, Backend::Serial}) {
    if (backend == backendName(cpu)) return cpuDevice(cpu);
  }
  if (!backend.empty() && backend != "auto" && backend != "cuda") {
    throw InputError(fmt::format("There is no back end '{}'; choose auto, cuda, openmp or serial.", backend));
  }
  const DeviceList list = findDevices();
  for (const Device& device : list.devices) {
    if (device.backend == Backend::Cuda && device.index == gpu) return device;
  }
  if (list.whyNoGpu.empty() || gpu != 0)
    throw InputError(fmt::format("There is no usable GPU {}; see `isobar devices`.", gpu));
  if (backend == "cuda") throw InputError(list.whyNoGpu);
  return list.devices.front();
}

std::size_t freeHostBytes() {
  std::size_t bytes = 1024 * systemNumber("/proc/meminfo", "MemAvailable");
  rlimit addresses{};
  getrlimit(RLIMIT_AS, &addresses);
  const std::size_t mapped = 1024 * systemNumber("/proc/self/status", "VmSize");
  bytes = std::min<std::size_t>(bytes, addresses.rlim_cur - std::min<std::size_t>(addresses.rlim_cur, mapped));
  // Containers and batch schedulers set their limit on the process's group or on one above it.
  for (std::filesystem::path group = "/" + systemValue("/proc/self/cgroup", "0::/");; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group.relative_path();
    if (const std::size_t limit = systemNumber(folder / "memory.max")) {
      bytes = std::min(bytes, limit - std::min(limit, systemNumber(folder / "memory.stat", "anon ")));
    }
    if (!group.has_relative_path()) return bytes;
  }
}

}  // namespace isobar::engine
