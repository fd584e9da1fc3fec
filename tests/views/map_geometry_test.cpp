// The map's geometry, against shapes and flows that are known exactly.

#include <gmock/gmock.h>
#include <vtkCellData.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <random>

#include "profiler/inspect/interpolator.h"
#include "tests/support/wire_meshes.h"
#include "views/field/geometry/isosurface.h"
#include "views/field/geometry/tracings.h"
#include "views/field/geometry/vtk_file.h"

namespace isobar::views {
namespace {

using engine::kDegree;
using engine::pointAt;
using std::numbers::pi;
using tests::hexagons;
using tests::rectangles;
using tests::triangles;

constexpr std::array kKinds{MapKind::Globe, MapKind::Flat, MapKind::North, MapKind::South};

std::vector<float> valuesOf(const MeshView& mesh, const std::function<double(Vector3)>& formula,
                            bool isOnCorners = false) {
  std::vector<float> values(isOnCorners ? mesh.cornerCount() : mesh.cellCount());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(formula(mesh.source(i, isOnCorners)));
  return values;
}

/// Of the triangles whose middles pass a test: on the sphere, and on the flat map.
std::pair<double, double> areasOf(const Surface& surface,
                                  const std::function<bool(const Surface::Triangle&)>& counts = {}) {
  std::pair<double, double> areas;
  for (const Surface::Triangle& triangle : surface.triangles) {
    if (counts && !counts(triangle)) continue;
    const auto point = [&](int corner) { return widened(surface.vertices[triangle[corner]].point); };
    const auto flat = [&](int corner) {
      return Vector3{surface.vertices[triangle[corner]].longitude, latitudeOf(point(corner)) * kDegree, 0};
    };
    areas.first += dot(point(0), cross(point(1) - point(0), point(2) - point(0))) / 2;
    areas.second += std::abs(cross(flat(1) - flat(0), flat(2) - flat(0)).z) / 2;
  }
  return areas;
}

TEST(Projection, APixelLeadsBackToItsPointFromAnyViewpoint) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  int onMap = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Projection view({kKinds[trial % 4], between(-90, 90), between(-360, 360), std::exp(between(0, 6)),
                           between(0, 80), between(-180, 180)},
                          between(200, 2000), between(200, 1000), between(0, 0.3));
    const Pixel pixel{between(0, view.width()), between(0, view.height())};
    const std::optional<Vector3> point = view.pointAt(pixel);
    if (!point) continue;
    ++onMap;
    ASSERT_LT((view.pixelOf(*point).value() - pixel).length(), 1e-4) << "trial " << trial;
  }
  EXPECT_GT(onMap, 1000);
}

TEST(Projection, NoMapIsMirroredAndThePolesLieInTheMiddleOfTheirs) {
  for (const MapKind kind : kKinds) {
    const Projection view(homeOf(kind, std::nullopt), 600, 400);
    const Vector3 point = pointAt(kind == MapKind::South ? -40 : 40, 100);
    const Pixel east = view.along(point, eastAt(point));
    const Pixel north = view.along(point, northAt(point));
    EXPECT_LT(east.x * north.y - east.y * north.x, 0);  // Pixels count downwards.
    if (!view.viewpoint().isPolar()) continue;
    EXPECT_LT((view.pixelOf({0, 0, kind == MapKind::North ? 1.0 : -1.0}).value() - Pixel{300, 200}).length(), 1e-6);
    EXPECT_FALSE(view.pixelOf(-1 * point));
  }
}

TEST(Projection, ZoomingAndDraggingKeepThePlaceUnderThePointer) {
  for (const MapKind kind : kKinds) {
    const Projection view({kind, kind == MapKind::South ? -50.0 : 50.0, 170, 8}, 600, 400);
    const Pixel pointer{380, 150};
    const Vector3 held = view.pointAt(pointer).value();
    EXPECT_LT((Projection(view.zoomed(1.5, pointer), 600, 400).pixelOf(held).value() - pointer).length(), 0.5);
    const Vector3 middle = view.pointAt({300, 200}).value();
    EXPECT_LT((Projection(view.dragged({10, -6}), 600, 400).pixelOf(middle).value() - Pixel{310, 194}).length(), 0.5);
  }
}

TEST(Projection, ARegionalMeshFillsTheFirstView) {
  EXPECT_FALSE(regionOf(MeshView::of(hexagons(3))));
  const wire::Mesh mesh = rectangles(-50, 170, 10, 20, 1);  // Across the date line.
  const MeshView tables = MeshView::of(mesh);
  for (const MapKind kind : {MapKind::Globe, MapKind::Flat}) {
    const Projection view(homeOf(kind, regionOf(tables)), 450, 400);
    double furthest = 0;
    for (std::uint32_t corner = 0; corner < tables.cornerCount(); ++corner) {
      const Pixel at = view.pixelOf(tables.corner(corner)).value();
      furthest = std::max({furthest, std::abs(at.x / 225 - 1), std::abs(at.y / 200 - 1)});
    }
    EXPECT_THAT(furthest, testing::AllOf(testing::Gt(0.6), testing::Le(1)));
  }
}

TEST(Surface, CoversTheSphereAndTheFlatMapOnceWhateverTheCells) {
  const wire::Mesh tiltedPoles = triangles(hexagons(2));
  for (const wire::Mesh& mesh :
       {hexagons(1), hexagons(7), tiltedPoles, rectangles(-90, 0, 12, 24, 15), rectangles(-90, -181, 60, 120, 3)}) {
    for (const Shading shading : {Shading::FlatCells, Shading::BetweenCells, Shading::BetweenCorners}) {
      const auto [onSphere, onMap] = areasOf(makeSurface(MeshView::of(mesh), shading));
      EXPECT_NEAR(onSphere / (4 * pi), 1, 2e-3)
          << mesh.cell_sides_size() << " cells, shading " << static_cast<int>(shading);
      EXPECT_NEAR(onMap / (2 * pi * pi), 1, 1e-4)
          << mesh.cell_sides_size() << " cells, shading " << static_cast<int>(shading);
    }
  }
  EXPECT_NEAR(areasOf(makeSphere()).second / (2 * pi * pi), 1, 1e-4);
}

TEST(Surface, ARegionalMeshIsCoveredUpToItsEdge) {
  for (const wire::Mesh& mesh : {rectangles(20, 175, 8, 10, 1), triangles(rectangles(20, 175, 1, 1, 10))}) {
    const double cells = areasOf(makeSurface(MeshView::of(mesh), Shading::FlatCells)).first;
    const double north = mesh.cell_sides_size() == 2 ? 30 : 28;
    EXPECT_NEAR(cells / (10 * kDegree * (std::sin(north * kDegree) - std::sin(20 * kDegree))), 1, 5e-3);
    for (const Shading shading : {Shading::BetweenCells, Shading::BetweenCorners}) {
      const Surface surface = makeSurface(MeshView::of(mesh), shading);
      EXPECT_NEAR(areasOf(surface).first / cells, 1, 1e-3);
      EXPECT_FALSE(surface.isClosed);
    }
  }
}

TEST(Surface, ASmoothFieldIsRightAtEveryVertex) {
  const auto formula = [](Vector3 point) { return point.x + 2 * point.y - point.z; };
  for (const wire::Mesh& mesh : {hexagons(12), triangles(hexagons(12)), rectangles(-90, 0, 36, 72, 5)}) {
    for (const bool isOnCorners : {false, true}) {
      const Surface surface =
          makeSurface(MeshView::of(mesh), isOnCorners ? Shading::BetweenCorners : Shading::BetweenCells);
      std::vector<Covered> nodes;
      surface.spread(valuesOf(MeshView::of(mesh), formula, isOnCorners), nodes);
      double worst = 0;
      for (const Surface::Vertex& vertex : surface.vertices)
        worst = std::max(worst, std::abs(nodes[vertex.node].value() - formula(widened(vertex.point))));
      // It changes by 0.25 across a cell. A corner's mean of cells that lie unevenly about it is of first order only.
      const bool takesMeansOfCells = !isOnCorners && mesh.cell_sides(0) < 5;
      EXPECT_LT(worst, takesMeansOfCells ? 0.125 : 0.02) << mesh.cell_sides_size() << " cells";
    }
  }
}

TEST(Surface, AMissingCellLeavesAHoleOfAboutItsSizeAndTaintsNothing) {
  const wire::Mesh mesh = hexagons(2);
  std::vector<float> values(mesh.cell_sides_size(), 7);
  values[20] = NAN;
  const Surface surface = makeSurface(MeshView::of(mesh), Shading::BetweenCells);
  std::vector<Covered> nodes;
  surface.spread(values, nodes);
  for (const Covered& node : nodes) ASSERT_TRUE(std::isnan(node.value()) || std::abs(node.value() - 7) < 1e-5);
  const double hole = areasOf(surface, [&](const Surface::Triangle& triangle) {
                        float cover = 0;
                        for (const std::uint32_t vertex : triangle) cover += nodes[surface.vertices[vertex].node].cover;
                        return cover < 1.5;
                      }).first;
  EXPECT_NEAR(hole / (4 * pi / mesh.cell_sides_size()), 0.75, 0.2);
}

TEST(Surface, AHillIsLitFromTheNorthWestAndAPlainIsNot) {
  const wire::Mesh mesh = hexagons(16);
  const MeshView tables = MeshView::of(mesh);
  const auto hill = [](Vector3 point) {
    return 50 * std::exp(-std::pow(angleBetween(point, pointAt(20, 40)) / 12, 2));
  };
  const std::vector<float> light = reliefOf(makeSurface(tables, Shading::BetweenCells), valuesOf(tables, hill));
  const profiler::Interpolator cells(mesh);
  EXPECT_GT(light[cells.cellAt(pointAt(26, 34)).value()], 0.5);
  EXPECT_LT(light[cells.cellAt(pointAt(14, 46)).value()], -0.5);
  EXPECT_NEAR(light[cells.cellAt(pointAt(-40, 200)).value()], 0, 1e-6);
}

TEST(Lines, EachSideOfAMeshIsDrawnOnce) {
  const Lines edges = edgesOf(MeshView::of(rectangles(0, 0, 3, 4, 1)));
  EXPECT_EQ(edges.segments.size(), 4 * 4 + 5 * 3);
}

TEST(Lines, TheGraticuleGrowsFinerAndEachLabelLiesOnItsLine) {
  for (const MapKind kind : kKinds) {
    for (const double zoom : {1.0, 6.0, 300.0}) {
      const Projection view({kind, kind == MapKind::South ? -55.0 : 55.0, 179, zoom}, 700, 500);
      const Graticule graticule = graticuleOf(view);
      EXPECT_LT(graticule.lines.segments.size(), 20000);
      for (const bool isLatitude : {false, true})
        EXPECT_GE(std::ranges::count(graticule.labels, isLatitude, &Graticule::Label::isLatitude), 2) << zoom;
      for (const Graticule::Label& label : graticule.labels) {
        const Vector3 point = view.pointAt(label.at + (Pixel{350, 250} - label.at) * 1e-7).value();
        EXPECT_NEAR(std::remainder((label.isLatitude ? latitudeOf(point) : longitudeOf(point)) - label.degrees, 360), 0,
                    1e-3);
      }
    }
  }
}

/// The air turns as a solid about an axis, at 20 m/s on that axis's equator.
struct SolidWind {
  SolidWind(Vector3 axis, const Projection& view) {
    const wire::Mesh mesh = hexagons(12);
    const MeshView tables = MeshView::of(mesh);
    const auto along = [&](Vector3 (*direction)(Vector3)) {
      return valuesOf(tables, [&](Vector3 point) { return 20 * dot(cross(axis, point), direction(point)); });
    };
    wind = ScreenGrid(view, tables, profiler::Interpolator(mesh), false)
               .sampleWind(along(engine::eastAt), along(engine::northAt));
  }
  Raster<Pixel> wind;
};

TEST(Tracings, ArrowsCrossThePoleStraightAndAreAsLongAsTheWindIsFast) {
  const Projection view({MapKind::North, 90, 0, 10}, 400, 400);
  const Lines arrows = arrowsOf(SolidWind({0, 1, 0}, view).wind, 10);
  ASSERT_GT(arrows.segments.size(), 3 * 100);
  for (std::size_t shaft = 0; shaft < arrows.segments.size(); shaft += 3) {
    const Vector3 arrow =
        widened(arrows.points[arrows.segments[shaft][1]]) - widened(arrows.points[arrows.segments[shaft][0]]);
    // Towards longitude 0, which is down.
    ASSERT_LT(norm(arrow - Vector3{0, 2 * kReferenceArrowPixels, 0}), 3) << shaft;
  }
}

TEST(Tracings, StreamlinesFollowTheWindOnEveryMap) {
  const Vector3 axis = pointAt(40, 20);
  for (const MapKind kind : kKinds) {
    const Projection view(homeOf(kind, std::nullopt), 600, 500);
    const Lines lines = streamlinesOf(SolidWind(axis, view).wind, 20);
    double length = 0;
    double astray = 0;
    for (const auto& [from, to] : lines.segments) {
      const auto place = [&](std::uint32_t index) {
        return view.pointAt({lines.points[index][0], lines.points[index][1]});
      };
      if (norm(widened(lines.points[to]) - widened(lines.points[from])) > 4) continue;  // A head.
      const Vector3 step = place(to).value() - place(from).value();
      length += norm(step);
      astray += norm(step - norm(step) * normalized(cross(axis, *place(from) + *place(to))));
    }
    EXPECT_GT(length, 20);
    EXPECT_LT(astray / length, 0.02);
  }
}

TEST(Tracings, ContourLabelsLieOnTheirContoursAndApart) {
  const wire::Mesh mesh = hexagons(16);
  const MeshView tables = MeshView::of(mesh);
  const Projection view(homeOf(MapKind::Globe, std::nullopt), 600, 600);
  const auto formula = [](Vector3 point) { return 1000 + 30 * point.y; };
  const auto labels = contourLabelsOf(
      ScreenGrid(view, tables, profiler::Interpolator(mesh), false).sample(valuesOf(tables, formula)), 4, false);
  EXPECT_GT(labels.size(), 8);
  for (const ContourLabel& label : labels) {
    EXPECT_EQ(std::fmod(label.value, 4), 0);
    EXPECT_NEAR(formula(view.pointAt(label.at).value()), label.value, 0.1);
    const Pixel further = label.at + Pixel{std::cos(label.degrees * kDegree), std::sin(label.degrees * kDegree)} * 3;
    EXPECT_NEAR(formula(view.pointAt(further).value()), label.value, 0.15);
    EXPECT_EQ(
        std::ranges::count_if(labels, [&](const ContourLabel& other) { return (other.at - label.at).length() < 40; }),
        1);
  }
}

TEST(Isosurface, LiesWhereTheFieldHasItsValueAndAvoidsWhatIsMissing) {
  const wire::Mesh mesh = hexagons(20);
  const MeshView tables = MeshView::of(mesh);
  const std::array heights{0.05, 0.2, 0.5, 0.7, 1.0};
  std::vector<float> volume;
  for (const double height : heights) {
    const auto formula = [&](Vector3 point) { return point.x > 0.9 ? NAN : height + 0.3 * point.z; };
    std::ranges::copy(valuesOf(tables, formula), std::back_inserter(volume));
  }
  const Surface ground = makeSurface(tables, Shading::BetweenCells);
  const Isosurface surface = makeIsosurface(ground, volume, heights, 0.51);
  for (const Isosurface::Vertex& vertex : surface.vertices) {
    const Vector3 point = widened(vertex.point);
    ASSERT_NEAR((norm(point) - 1) / Isosurface::kDepth, 0.51 - 0.3 * normalized(point).z, 0.005);
    ASSERT_GT(std::abs(dot(widened(vertex.normal), normalized(point))), 0.98);
  }
  double covered = 0;
  for (const Surface::Triangle& triangle : surface.triangles) {
    const auto ray = [&](int corner) { return normalized(widened(surface.vertices[triangle[corner]].point)); };
    covered += norm(cross(ray(1) - ray(0), ray(2) - ray(0))) / 2;
  }
  EXPECT_NEAR(covered / (4 * pi), 0.95, 0.01);  // The missing cap is a twentieth of the sphere.
  EXPECT_TRUE(makeIsosurface(ground, volume, heights, 9).triangles.empty());
}

TEST(VtkFile, VtkReadsBackTheCellsValuesAndTime) {
  const wire::Mesh mesh = hexagons(3);
  const MeshView tables = MeshView::of(mesh);
  const std::vector<float> ofCells = valuesOf(tables, [](Vector3 point) { return point.z > 0.9 ? NAN : point.x; });
  const std::vector<float> ofCorners = valuesOf(
      tables, [](Vector3 point) { return point.y; }, true);
  const std::array arrays{NamedValues{"a<b&\"c", ofCells}, NamedValues{"zeta", ofCorners, true}};
  const auto check = [&](vtkXMLReader& reader, VtkFormat format) {
    reader.ReadFromInputStringOn();
    reader.SetInputString(vtkFileOf(tables, arrays, 3600, format));
    reader.Update();
    vtkDataSet& data = *reader.GetOutputAsDataSet();
    ASSERT_EQ(data.GetNumberOfCells(), 92);
    EXPECT_EQ(data.GetFieldData()->GetArray("TimeValue")->GetTuple1(0), 3600);
    for (int cell = 0; cell < 92; ++cell) {
      EXPECT_EQ(data.GetCell(cell)->GetNumberOfPoints(), mesh.cell_sides(cell));
      EXPECT_THAT(data.GetCellData()->GetArray("a_b__c")->GetTuple1(cell),
                  testing::NanSensitiveDoubleEq(ofCells[cell]));
    }
    EXPECT_EQ(data.GetPointData()->GetArray("zeta")->GetTuple1(17), data.GetPoint(17)[1]);
  };
  check(*vtkNew<vtkXMLPolyDataReader>(), VtkFormat::PolyData);
  check(*vtkNew<vtkXMLUnstructuredGridReader>(), VtkFormat::UnstructuredGrid);
}

}  // namespace
}  // namespace isobar::views
