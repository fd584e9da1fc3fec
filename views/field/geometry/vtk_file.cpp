#include "views/field/geometry/vtk_file.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>

#include "engine/core/error.h"

namespace isobar::views {
namespace {

vtkSmartPointer<vtkFloatArray> arrayOf(NamedValues source) {
  // The writer puts names into its XML as they are.
  std::ranges::replace_if(
      source.name, [](unsigned char c) { return c < ' ' || c == '<' || c == '>' || c == '&' || c == '"'; }, '_');
  auto array = vtkSmartPointer<vtkFloatArray>::New();
  array->SetName(source.name.c_str());
  array->SetNumberOfComponents(source.components);
  array->SetNumberOfValues(std::ssize(source.values));
  std::ranges::copy(source.values, array->GetPointer(0));
  return array;
}

std::string write(vtkXMLWriter& writer, vtkPointSet& data, const MeshView& mesh, std::span<const NamedValues> arrays,
                  double seconds) {
  const vtkNew<vtkPoints> points;
  points->SetData(arrayOf({"Points", mesh.corners, true, 3}));
  data.SetPoints(points);
  for (const NamedValues& array : arrays) {
    vtkDataSetAttributes& place = *data.GetAttributes(array.isOnCorners ? vtkDataObject::POINT : vtkDataObject::CELL);
    const int index = place.AddArray(arrayOf(array));
    if (&array == arrays.data()) place.SetActiveAttribute(index, vtkDataSetAttributes::SCALARS);
  }
  const vtkNew<vtkDoubleArray> time;
  time->SetName("TimeValue");
  time->InsertNextValue(seconds);
  data.GetFieldData()->AddArray(time);

  writer.SetInputData(&data);
  writer.SetDataModeToBinary();
  writer.WriteToOutputStringOn();
  if (writer.Write() == 0) throw engine::RunError("VTK could not write the frame.");
  return writer.GetOutputString();
}

}  // namespace

std::string vtkFileOf(const MeshView& mesh, std::span<const NamedValues> arrays, double seconds, VtkFormat format) {
  const vtkNew<vtkCellArray> cells;
  std::vector<vtkIdType> corners;
  mesh.forEachCell([&](std::uint32_t, std::span<const std::uint32_t> ring) {
    corners.assign(ring.begin(), ring.end());
    cells->InsertNextCell(std::ssize(corners), corners.data());
  });
  if (format == VtkFormat::PolyData) {
    const vtkNew<vtkPolyData> polygons;
    polygons->SetPolys(cells);
    return write(*vtkNew<vtkXMLPolyDataWriter>(), *polygons, mesh, arrays, seconds);
  }
  const vtkNew<vtkUnstructuredGrid> grid;
  grid->SetCells(VTK_POLYGON, cells);
  return write(*vtkNew<vtkXMLUnstructuredGridWriter>(), *grid, mesh, arrays, seconds);
}

std::vector<float> cartesianWind(const MeshView& mesh, const NamedValues& eastward, std::span<const float> northward) {
  std::vector<float> wind;
  wind.reserve(3 * northward.size());
  for (std::size_t index = 0; index < northward.size(); ++index) {
    const Vector3 at = mesh.source(index, eastward.isOnCorners);
    const Point vector = narrowed(eastward.values[index] * eastAt(at) + northward[index] * northAt(at));
    wind.insert(wind.end(), vector.begin(), vector.end());
  }
  return wind;
}

}  // namespace isobar::views
