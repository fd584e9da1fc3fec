#pragma once

// Each command's options and the function that carries it out. main.cpp alone parses the command line.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/workload/settings.h"

namespace isobar::app {

struct DeviceOptions {
  std::string backend = "auto";
  int gpu = 0;
};

struct RunOptions {
  std::string workload;
  engine::Settings::Values settings;
  DeviceOptions device;
  std::optional<double> days;
  std::optional<std::int64_t> steps;
  std::vector<std::string> blocks;
  bool trace = false;
  bool counters = false;
  std::string output;
  bool force = false;
  std::vector<std::string> fields;
  std::optional<std::int64_t> frameEvery;
};

struct OccupancyOptions {
  std::string architecture;
  int block = 0;
  int registers = 32;
  std::size_t shared = 0;
};

void runCommand(const RunOptions& options, bool json);
void devicesCommand(bool json);
void statsCommand(const std::string& path, bool json);
void occupancyCommand(const OccupancyOptions& options, bool json);
void benchCommand(const std::string& suite, const DeviceOptions& options, bool json);
void serveCommand();

}  // namespace isobar::app
