#pragma once

// What each back end offers to device.cpp and executor.cpp. Nothing outside exec/ includes this.

#include <memory>

#include "engine/exec/executor.h"

namespace isobar::engine {

std::unique_ptr<Executor> makeCpuExecutor(const Device& device);
std::unique_ptr<Executor> makeCudaExecutor(const Device& device);
DeviceList findCudaDevices();

}  // namespace isobar::engine
