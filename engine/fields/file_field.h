#pragma once

// The fields within one file, and the reading of their slices.

#include "engine/fields/field_source.h"
#include "engine/fields/placement.h"

namespace isobar::engine::fields {

/// How a field's values lie in a variable.
struct Layout {
  std::string variable;
  PlaceAxes places;
  std::optional<std::size_t> timeAxis;
  std::optional<std::size_t> levelAxis;
  std::vector<std::size_t> levelSources;
  std::vector<std::size_t> start;  ///< Along any further dimension, the one index that this field stands for.
};

struct FileField {
  FieldInfo info;
  Layout layout;
  std::optional<std::size_t> times;  ///< Which of the file's axes it has.
};

struct FileFields {
  std::vector<FileField> fields;
  std::vector<TimeAxis> times;
  std::vector<std::string> leftOut;  ///< Arrays that are neither fields nor part of the mesh.
};

/// Throws InputError if the file is of another mesh.
FileFields fieldsIn(const NetcdfFile& file, const Grid& grid);

/// As FieldSource::read, with the selection's time being a record of this file.
std::vector<double> readField(const NetcdfFile& file, const Grid& grid, const Layout& layout,
                              const Selection& selection);

}  // namespace isobar::engine::fields
