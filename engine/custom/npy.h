#pragma once

#include <filesystem>
#include <vector>

#include "engine/custom/number_type.h"

namespace isobar::engine::custom {

/// The elements of a NumPy file as `type`, in C order, whatever type, byte order and layout it was saved with.
/// Throws InputError if it is not such a file, has another number of elements, or holds what the type cannot.
std::vector<std::byte> readNpy(const std::filesystem::path& path, const NumberType& type, std::int64_t elements);

}  // namespace isobar::engine::custom
