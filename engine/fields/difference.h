#pragma once

#include "engine/fields/field_source.h"

namespace isobar::engine::fields {

/// The fields that two sources share, at the dates that they share; a second source with one time is taken from every
/// time of the first. Throws InputError if the meshes differ or nothing is shared.
std::unique_ptr<FieldSource> subtract(std::unique_ptr<FieldSource> first, std::unique_ptr<FieldSource> second);

}  // namespace isobar::engine::fields
