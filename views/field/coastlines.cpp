#include "views/field/coastlines.h"

#include <shapefil.h>
#include <vtkCellArray.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>

#include <memory>

#include "engine/mesh/vector3.h"

namespace isobar::views {
namespace {

class Lines {
 public:
  Lines() {
    data->SetPoints(vtkSmartPointer<vtkPoints>::New());
    data->SetLines(vtkSmartPointer<vtkCellArray>::New());
  }

  void add(double latitude, double longitude, bool joinsPrevious) {
    const engine::Vector3 point = engine::pointAt(latitude, longitude);
    const vtkIdType id = data->GetPoints()->InsertNextPoint(point.x, point.y, point.z);
    if (joinsPrevious) data->GetLines()->InsertNextCell({id - 1, id});
  }

  vtkSmartPointer<vtkPolyData> data = vtkSmartPointer<vtkPolyData>::New();
};

}  // namespace

vtkSmartPointer<vtkPolyData> readCoastlines(const std::string& shapefile) {
  const std::unique_ptr<SHPInfo, decltype(&SHPClose)> file(SHPOpen(shapefile.c_str(), "rb"), SHPClose);
  if (!file) return nullptr;
  Lines lines;
  for (int index = 0; index < file->nRecords; ++index) {
    const std::unique_ptr<SHPObject, decltype(&SHPDestroyObject)> land(SHPReadObject(file.get(), index),
                                                                       SHPDestroyObject);
    // Polygons are cut along the date line and closed at the pole; those sides are not coast.
    const auto isOnCut = [&](int vertex) {
      return std::abs(land->padfX[vertex]) > 179.99 || land->padfY[vertex] < -89.9;
    };
    for (int part = 0; land && part < land->nParts; ++part) {
      const int first = land->panPartStart[part];
      const int end = part + 1 < land->nParts ? land->panPartStart[part + 1] : land->nVertices;
      for (int vertex = first; vertex < end; ++vertex) {
        lines.add(land->padfY[vertex], land->padfX[vertex],
                  vertex > first && !(isOnCut(vertex) && isOnCut(vertex - 1)));
      }
    }
  }
  return lines.data;
}

vtkSmartPointer<vtkPolyData> graticule() {
  Lines lines;
  for (int longitude = 0; longitude < 360; longitude += 30) {
    for (int latitude = -81; latitude <= 81; latitude += 3) lines.add(latitude, longitude, latitude > -81);
  }
  for (int latitude = -60; latitude <= 60; latitude += 30) {
    for (int longitude = 0; longitude <= 360; longitude += 3) lines.add(latitude, longitude, longitude > 0);
  }
  return lines.data;
}

}  // namespace isobar::views
