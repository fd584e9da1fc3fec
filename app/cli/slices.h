#pragma once

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

/// Throws InputError, listing the fields, for an unknown name.
int fieldNamed(const wire::RunInfo& run, std::string_view name);

/// From "NAME", "NAME:3" with levels from 1, or "NAME:500hPa". Throws InputError.
wire::Slice parseSlice(const wire::RunInfo& run, std::string_view text);

/// As `parseSlice` takes it.
std::string sliceText(const wire::RunInfo& run, int field, int level);

}  // namespace isobar::app
