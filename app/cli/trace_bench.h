#pragma once

#include "engine/workload/workload.h"

namespace isobar::app {

/// Opens and draws a made-up capture of so many events, and imports made-up Kineto JSON beside Python.
std::vector<engine::BenchResult> benchTraces(std::uint64_t events, unsigned seed);

}  // namespace isobar::app
