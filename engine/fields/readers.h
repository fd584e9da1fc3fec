#pragma once

// One reader for each way of giving a mesh. Each returns nothing for a file that is not of its kind, and throws
// InputError for one that is but cannot be used.

#include "engine/fields/coordinates.h"

namespace isobar::engine::fields {

std::optional<Grid> readOlamGrid(const NetcdfFile& file);
std::optional<Grid> readUgrid(const NetcdfFile& file);
std::optional<Grid> readMpasGrid(const NetcdfFile& file);
std::optional<Grid> readIconGrid(const NetcdfFile& file);

// These start from the file's centres.
std::optional<Grid> readCorners(const NetcdfFile& file, const Coordinates& centres);
std::optional<Grid> readLatLon(const NetcdfFile& file, const Coordinates& centres);
std::optional<Grid> readCurvilinear(const NetcdfFile& file, const Coordinates& centres);
std::optional<Grid> readCentres(const NetcdfFile& file, const Coordinates& centres);

/// By whichever reader but the last knows the file.
std::optional<Grid> readOutlines(const NetcdfFile& file);

/// The first mesh that any of the files gives in full; failing that, one made from centres alone.
std::optional<Grid> findGrid(std::span<const std::filesystem::path> files);

/// A clause that says what a file with no mesh lacks.
std::string whatMeshLacks(const NetcdfFile& file);

}  // namespace isobar::engine::fields
