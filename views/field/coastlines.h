#pragma once

#include <vtkSmartPointer.h>

#include <string>

class vtkPolyData;

namespace isobar::views {

/// The outlines of a shapefile's land polygons, as lines on the unit sphere. Null if it cannot be read.
vtkSmartPointer<vtkPolyData> readCoastlines(const std::string& shapefile);

/// Meridians and parallels every 30 degrees.
vtkSmartPointer<vtkPolyData> graticule();

}  // namespace isobar::views
