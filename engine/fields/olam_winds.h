#pragma once

#include "engine/fields/field_source.h"

namespace isobar::engine::fields {

/// The Fortran OLAM writes UE and VE only on request. Where they are missing, this adds them from the Cartesian wind.
std::unique_ptr<FieldSource> withOlamWinds(std::unique_ptr<FieldSource> source);

}  // namespace isobar::engine::fields
