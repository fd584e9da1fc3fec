#include "views/field/geometry/isosurface.h"

#include <SMP/Common/vtkSMPToolsAPI.h>  // vtkSMPTools.h of VTK 9.1 is not valid C++20.
#include <vtkCellArray.h>
#include <vtkCellType.h>
#include <vtkContour3DLinearGrid.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

namespace isobar::views {
namespace {

// The other cores are the model's. And on several threads VTK sums a normal in any order, so that one view would not
// always give one picture.
[[maybe_unused]] const bool kIsSequential = vtk::detail::smp::vtkSMPToolsAPI::GetInstance().SetBackend("Sequential");

/// The prisms, between neighbouring levels of the surface's triangles, through which the value passes.
vtkSmartPointer<vtkUnstructuredGrid> crossedPrisms(const Surface& surface, std::span<const float> volume,
                                                   std::span<const double> heights, double value) {
  struct Level {
    std::vector<Covered> nodes;
    std::vector<vtkIdType> points;
    double radius = 1;
  };
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkFloatArray> scalars;
  const vtkNew<vtkCellArray> prisms;
  std::array<Level, 2> pair;
  for (std::size_t level = 0; level < heights.size(); ++level) {
    std::swap(pair[0], pair[1]);
    surface.spread(volume.subspan(level * surface.sources), pair[1].nodes);
    pair[1].points.assign(surface.nodes(), -1);
    pair[1].radius = 1 + Isosurface::kDepth * heights[level];
    if (level == 0) continue;
    for (const Surface::Triangle& triangle : surface.triangles) {
      const auto vertex = [&](int corner) { return surface.vertices[triangle[corner % 3]]; };
      int above = 0;
      int below = 0;
      for (int corner = 0; corner < 6; ++corner) {
        const float here = pair[corner / 3].nodes[vertex(corner).node].value();
        above += here >= value ? 1 : 0;
        below += here < value ? 1 : 0;
      }
      if (above == 0 || below == 0 || above + below < 6 || vertex(1).node == vertex(2).node) continue;
      prisms->InsertNextCell(6);
      for (int corner = 0; corner < 6; ++corner) {
        Level& own = pair[corner / 3];
        vtkIdType& id = own.points[vertex(corner).node];
        if (id < 0) {
          id = points->InsertNextPoint(narrowed(own.radius * widened(vertex(corner).point)).data());
          scalars->InsertNextValue(own.nodes[vertex(corner).node].value());
        }
        prisms->InsertCellPoint(id);
      }
    }
  }
  auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  grid->SetPoints(points);
  grid->SetCells(VTK_WEDGE, prisms);
  grid->GetPointData()->SetScalars(scalars);
  return grid;
}

}  // namespace

Isosurface makeIsosurface(const Surface& surface, std::span<const float> volume, std::span<const double> heights,
                          double value) {
  const vtkSmartPointer<vtkUnstructuredGrid> prisms = crossedPrisms(surface, volume, heights, value);
  if (prisms->GetNumberOfCells() == 0) return {};
  const vtkNew<vtkContour3DLinearGrid> contour;
  contour->SetInputData(prisms);
  contour->SetValue(0, value);
  contour->MergePointsOn();
  contour->ComputeNormalsOn();
  contour->Update();

  vtkPolyData& made = *vtkPolyData::SafeDownCast(contour->GetOutput());
  vtkDataArray* normals = made.GetPointData()->GetNormals();
  Isosurface result;
  const auto narrow = [](const double* xyz) { return narrowed({xyz[0], xyz[1], xyz[2]}); };
  for (vtkIdType point = 0; point < made.GetNumberOfPoints(); ++point)
    result.vertices.push_back({narrow(made.GetPoint(point)), narrow(normals->GetTuple3(point))});
  for (const Isosurface::Vertex& vertex : result.vertices) {
    const double height = (norm(widened(vertex.point)) - 1) / Isosurface::kDepth;
    result.lowest = std::min(result.lowest, height);
    result.highest = std::max(result.highest, height);
  }
  vtkIdType count = 0;
  const vtkIdType* corners = nullptr;
  for (made.GetPolys()->InitTraversal(); made.GetPolys()->GetNextCell(count, corners) != 0;)
    std::copy_n(corners, 3, result.triangles.emplace_back().begin());
  return result;
}

}  // namespace isobar::views
