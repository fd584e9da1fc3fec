#pragma once

#include "engine/fields/field_source.h"

namespace isobar::engine::fields {

/// Files of one mesh as one sorted time axis. They may hold different fields; a field is NaN at a time that it lacks,
/// and of two records with one time the later file's counts. Throws InputError for files that do not belong together.
/// It has no fields if the files hold only the mesh.
std::unique_ptr<FieldSource> openDataSet(std::vector<std::filesystem::path> files, std::shared_ptr<const Grid> grid,
                                         std::string title);

}  // namespace isobar::engine::fields
