#pragma once

#include <string>
#include <vector>

#include "views/field/geometry/mesh_view.h"

namespace isobar::views {

struct NamedValues {
  std::string name;
  std::span<const float> values;
  bool isOnCorners = false;
  int components = 1;
};

enum class VtkFormat { PolyData, UnstructuredGrid };

/// The bytes of a .vtp or .vtu file of the mesh, on the unit sphere. `seconds` becomes ParaView's time.
std::string vtkFileOf(const MeshView& mesh, std::span<const NamedValues> arrays, double seconds, VtkFormat format);

/// Winds as x, y, z, which is how VTK's glyphs and streamlines want them.
std::vector<float> cartesianWind(const MeshView& mesh, const NamedValues& eastward, std::span<const float> northward);

}  // namespace isobar::views
