#pragma once

#include "engine/workload/workload.h"

namespace isobar::app {

/// Times what users type, from command to exit, at a small size, the usual one and ten times that. The window's
/// commands are included where it can open.
std::vector<engine::BenchResult> benchCommands(const std::string& backend);

}  // namespace isobar::app
