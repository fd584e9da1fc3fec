#pragma once

// The tables that steps read: twiddles, orders, chirps and responses. Each is worked out in a higher precision.

#include "engine/fft/planner.h"

namespace isobar::engine::fft {

/// Copies a table to where the kernels will read it, and returns its address there.
using Keep = std::function<const void*(const void* table, std::size_t bytes)>;

/// A step's view with its tables, the lines of one transform, and no arrays.
template <class Real>
StepView<Real> viewOf(const Step& step, const Target& target, const Response& response, const Keep& keep);

/// The elements of the tables that grow with a transform's length.
std::int64_t longTableElements(const Steps& steps);

}  // namespace isobar::engine::fft
