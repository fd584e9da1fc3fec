// Every way of giving a mesh, in seeded variations. The values are a pattern of position, so the answer is known.

#include <random>

#include "engine/mesh/mesh.h"
#include "tests/engine/fields/made_files.h"

namespace isobar::engine::fields {
namespace {

class Meshes : public FieldFilesTest {
 protected:
  bool flip() { return random() % 2 == 0; }

  /// Degrees or radians, with or without saying so, and longitudes from -180 or from 0.
  void chooseAngles() {
    unit = flip() ? 1 : kDegree;
    statesUnits = flip();
    startsAtZero = flip();
  }

  template <class Point>
  void addPoints(MadeFile& file, const std::string& latitude, const std::string& longitude,
                 const std::vector<std::string>& along, Point point) {
    const std::string units = !statesUnits ? "" : unit == 1 ? "degrees" : "radians";
    file.tabulate(latitude, along, [&](auto at) { return unit * latitudeOf(point(at)); }).texts["units"] = units;
    file.tabulate(longitude, along,
                  [&](auto at) {
                    const double degrees = longitudeOf(point(at));
                    return unit * (startsAtZero && degrees < 0 ? degrees + 360 : degrees);
                  })
        .texts["units"] = units;
  }

  /// The corner in a slot of a table, or -1. Half the cells run clockwise.
  int cornerIn(std::size_t cell, std::size_t slot) const {
    const std::size_t sides = hexagons.polygons.cellSides[cell];
    const std::size_t first =
        std::reduce(hexagons.polygons.cellSides.begin(), hexagons.polygons.cellSides.begin() + cell);
    return slot < sides ? static_cast<int>(hexagons.polygons.cellCorners[first + (cell % 2 ? slot : sides - 1 - slot)])
                        : -1;
  }

  MadeFile withData(const std::string& cells, const std::string& corners) const {
    MadeFile file{{{cells, 92}, {corners, 180}, {"slot", 7}}};
    file.tabulate("on_cells", {cells}, [&](auto at) { return pattern(hexagons.centre(at[cells])); });
    file.tabulate("on_corners", {corners}, [&](auto at) { return pattern(hexagons.corner(at[corners])); });
    return file;
  }

  MadeFile pointFile(const std::vector<Vector3>& points) {
    MadeFile file{{{"ncol", points.size()}}};
    addPoints(file, "lat", "lon", {"ncol"}, [&](auto at) { return points[at["ncol"]]; });
    file.tabulate("on_cells", {"ncol"}, [&](auto at) { return pattern(points[at["ncol"]]); });
    return file;
  }

  static void expectHexagons(FieldSource& source, bool withCornerData) {
    const Grid& grid = *source.contents().grid;
    EXPECT_EQ(grid.polygons.cells(), 92);
    EXPECT_EQ(grid.polygons.corners.size(), 3 * 180);
    expectWholeSphere(grid);
    expectPattern(source, {fieldNamed(source, "on_cells")});
    if (withCornerData) expectPattern(source, {fieldNamed(source, "on_corners")});
  }

  std::mt19937 random{7};
  const Grid hexagons{.polygons = polygonsOf(icosahedralMesh(3))};
  double unit = 1;
  bool statesUnits = true;
  bool startsAtZero = false;
};

TEST_F(Meshes, Ugrid) {
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(trial);
    chooseAngles();
    const int first = flip();
    const double padding = flip() ? -999 : flip() ? 99999 : first - 1;
    MadeFile file = withData("nf", "nn");
    addPoints(file, "node_y", "node_x", {"nn"}, [&](auto at) { return hexagons.corner(at["nn"]); });
    addPoints(file, "face_y", "face_x", {"nf"}, [&](auto at) { return hexagons.centre(at["nf"]); });
    std::vector<std::string> along{"nf", "slot"};
    if (flip()) std::swap(along[0], along[1]);
    MadeVariable& table = file.tabulate("faces", along, [&](auto at) {
      const int corner = cornerIn(at["nf"], at["slot"]);
      return corner < 0 ? padding : corner + first;
    });
    table.type = NetcdfType::Int;
    if (padding > 0 || flip()) table.numbers["_FillValue"] = {padding};
    if (flip()) table.numbers["start_index"] = {1.0 * first};
    file.variables.push_back({.name = "mesh",
                              .texts = {{"node_coordinates", "node_x node_y"},
                                        {"face_coordinates", "face_x face_y"},
                                        {"face_node_connectivity", "faces"},
                                        {"face_dimension", flip() ? "nf" : ""}}});
    const std::string path = file.write(folder / "mesh.nc");
    const auto source =
        flip() ? openFields({{path}}) : openFields({{withData("ncol", "np").write(folder / "a.nc")}, {path}});
    expectHexagons(*source, true);
    EXPECT_EQ(source->contents().fields.size(), 2);

    if (trial > 0) continue;
    file["faces"].values[5] = 500;
    expectRefusal({{file.write(folder / "bad.nc")}}, "faces names corner 500");
  }
}

TEST_F(Meshes, MpasWithItsHistoryInsideOrApart) {
  for (const bool isApart : {false, true}) {
    statesUnits = false;
    unit = kDegree;
    MadeFile history{{{"nCells", 92}, {"Time", 2}, {"StrLen", 20}, {"nVertLevels", 3}},
                     {{.name = "xtime",
                       .dimensions = {"Time", "StrLen"},
                       .type = NetcdfType::Char,
                       .letters = "0000-02-28_12:00:00 0000-03-01_12:00:00 "}},
                     {{"config_calendar_type", "gregorian_noleap"}}};
    history
        .tabulate("uReconstructZonal", {"Time", "nCells", "nVertLevels"},
                  [&](auto at) {
                    return pattern(hexagons.centre(at["nCells"])) + 100.0 * at["Time"] + 10.0 * at["nVertLevels"];
                  })
        .texts["units"] = "m s^{-1}";
    MadeFile mesh = isApart ? MadeFile{{{"nCells", 92}}} : history;
    mesh.dimensions.insert({{"nVertices", 180}, {"maxEdges", 7}});
    addPoints(mesh, "latCell", "lonCell", {"nCells"}, [&](auto at) { return hexagons.centre(at["nCells"]); });
    addPoints(mesh, "latVertex", "lonVertex", {"nVertices"}, [&](auto at) { return hexagons.corner(at["nVertices"]); });
    mesh.tabulate("ter", {"nCells"}, [&](auto at) { return pattern(hexagons.centre(at["nCells"])); });
    mesh.tabulate("nEdgesOnCell", {"nCells"}, [&](auto at) { return hexagons.polygons.cellSides[at["nCells"]]; });
    mesh.tabulate("verticesOnCell", {"nCells", "maxEdges"},
                  [&](auto at) { return std::max(1, 1 + cornerIn(at["nCells"], at["maxEdges"])); });
    const auto source =
        isApart ? openFields({{history.write(folder / "h.nc")}, {mesh.write(folder / "m.nc")}}) : open(mesh);

    const Contents& contents = source->contents();
    expectWholeSphere(*contents.grid);
    ASSERT_EQ(contents.fields.size(), 2);
    EXPECT_EQ(contents.fields[0].standardName, "eastward_wind");
    EXPECT_TRUE(contents.fields[0].isSigned);
    EXPECT_EQ(contents.fields[1].standardName, "surface_altitude");
    EXPECT_TRUE(contents.fields[1].isConstant);
    EXPECT_THAT(timeLabels(contents.times), testing::ElementsAre("0000-02-28 12:00:00", "0000-03-01 12:00:00"));
    EXPECT_EQ(contents.times.seconds[1] - contents.times.seconds[0], 86400);
    expectPattern(*source, {0, 1, 2}, 120);
    expectPattern(*source, {1, 1});
  }
}

TEST_F(Meshes, AnIconGridFile) {
  const std::vector<Vector3> vertices{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  MadeFile file{
      {{"cell", 8}, {"vertex", 6}, {"nv", 3}},
      {{"vertex_of_cell", {"nv", "cell"}, {1, 1, 1, 1, 6, 6, 6, 6, 2, 3, 4, 5, 2, 3, 4, 5, 3, 4, 5, 2, 3, 4, 5, 2}}}};
  unit = kDegree;
  addPoints(file, "vlat", "vlon", {"vertex"}, [&](auto at) { return vertices[at["vertex"]]; });
  MadeFile data{{{"ncells", 8}}};
  data.addAxis("height", {1, 2, 3}, {{"long_name", "generalized_height"}});
  data.tabulate("temp", {"height", "ncells"}, [](auto at) {
    const double latitude = (at["ncells"] < 4 ? 1 : -1) * std::asin(1 / std::sqrt(3)) / kDegree;
    return pattern(pointAt(latitude, 45 + 90.0 * at["ncells"])) + 10.0 * at["height"];
  });
  const auto source = openFields({{data.write(folder / "a.nc")}, {file.write(folder / "grid.nc")}});
  expectWholeSphere(*source->contents().grid);
  expectPattern(*source, {0, 0, 0}, 20);  // ICON counts from the top.
}

TEST_F(Meshes, CornersAsBoundsOrAsScrip) {
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    chooseAngles();
    const bool isScrip = flip();
    const std::string centre = isScrip ? "grid_center_" : "c";
    const std::string corner = isScrip ? "grid_corner_" : "bounds_";
    MadeFile file = withData("cell", "unused");
    addPoints(file, centre + "lat", centre + "lon", {"cell"}, [&](auto at) { return hexagons.centre(at["cell"]); });
    std::vector<std::string> along{"cell", "slot"};
    if (flip()) std::swap(along[0], along[1]);
    addPoints(file, corner + "lat", corner + "lon", along, [&](auto at) {
      const std::size_t slot = std::min<std::size_t>(at["slot"], hexagons.polygons.cellSides[at["cell"]] - 1);
      return hexagons.corner(cornerIn(at["cell"], slot));
    });
    for (const std::string angle : {"lat", "lon"}) {
      if (!isScrip) file[centre + angle].texts["bounds"] = corner + angle;
      for (double& value : file[corner + angle].values) value *= 1 + (flip() ? 4e-8 : -4e-8);  // As floats round.
    }
    expectHexagons(*open(file), false);
  }
}

TEST_F(Meshes, LatitudeAndLongitudeInAnyOrder) {
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const bool isGlobal = flip();
    const bool repeatsColumn = isGlobal && flip();
    std::vector<double> latitudes = isGlobal ? evenly(-75, 30, 6) : evenly(10, 2, 5);
    std::vector<double> longitudes = isGlobal ? evenly(flip() ? -180 : 15, 30, 12 + repeatsColumn) : evenly(175, 2, 7);
    if (!isGlobal && flip()) longitudes = {175, 177, 179, -179, -177, -175, -173};
    std::vector<double> pressures{100000, 85000, 20000};
    for (std::vector<double>* axis : {&latitudes, &longitudes}) {
      if (flip()) std::ranges::reverse(*axis);
    }
    std::ranges::shuffle(pressures, random);
    MadeFile file{{{"member", 2}}};
    file.format = flip() ? NetcdfWriter::Format::Hdf5 : NetcdfWriter::Format::Classic;
    file.addAxis("y", latitudes, {{"units", "degrees_north"}});
    file.addAxis("x", longitudes, {{"units", flip() ? "degrees_east" : "degreeE"}});
    file.addAxis("p", pressures, {{"units", "Pa"}});
    file.addAxis("time", {6, 0}, {{"units", "hours since 2001-01-01"}});
    std::vector<std::string> order{"time", "member", "p", "y", "x"};
    std::ranges::shuffle(order, random);
    file.tabulate("v", order, [&](auto at) {
      return pattern(pointAt(latitudes[at["y"]], longitudes[at["x"]])) + pressures[at["p"]] + 100.0 * at["time"]
             + 30.0 * at["member"];
    });

    const auto source = open(file);
    const Grid& grid = *source->contents().grid;
    EXPECT_EQ(grid.polygons.cells(), isGlobal ? 72 : 35);
    EXPECT_NEAR(areaOf(grid), isGlobal ? 1 : 14 / 720.0 * (std::sin(19 * kDegree) - std::sin(9 * kDegree)), 1e-6);
    EXPECT_EQ(openSides(grid.polygons), isGlobal ? 0 : 24);
    const int field = fieldNamed(*source, "v[member=2]");
    EXPECT_THAT(source->contents().fields[field].levels, testing::ElementsAre(1000, 850, 200));
    expectPattern(*source, {field, 0, 2}, 20130);
    const std::vector<double> column = source->read({field, 1, 0, 3, 0});
    EXPECT_NEAR(column[0] - column[1], 15000, 1e-6);
  }
}

TEST_F(Meshes, RowsAtThePolesAndBounds) {
  MadeFile file{{{"two", 2}}};
  file.addAxis("lat", evenly(90, -30, 7), {});
  file.addAxis("lon", evenly(0, 30, 12), {});
  file.tabulate("v", {"lat", "lon"}, [](auto) { return 1; });
  expectWholeSphere(*open(file)->contents().grid);

  file["lat"] = {"lat", {"lat"}, {5}, {{"bounds", "lat_bnds"}}};
  file.dimensions["lat"] = 1;
  file.variables.push_back({"lat_bnds", {"lat", "two"}, {90, 0}});
  EXPECT_NEAR(areaOf(*open(file)->contents().grid), 0.5, 1e-9);
}

TEST_F(Meshes, CurvilinearOverAPoleOrRightRound) {
  for (const bool isBand : {false, true}) {
    const auto point = [&](auto at) {
      const Vector3 plain = pointAt(-5 + 2.0 * at["y"], isBand ? 2.0 * at["x"] : -7 + 2.0 * at["x"]);
      return Vector3{-plain.z, plain.y, plain.x};
    };
    MadeFile file{{{"Time", 1}, {"y", 6}, {"x", isBand ? 180 : 8}}};
    addPoints(file, "XLAT", "XLONG", {"Time", "y", "x"}, point);
    file.tabulate("U", {"Time", "y", "x"}, [&](auto at) { return pattern(point(at)); });
    const auto source = open(file);
    const Grid& grid = *source->contents().grid;
    EXPECT_NEAR(areaOf(grid) / (std::sin(6 * kDegree) * (isBand ? 1 : 16 / 360.0)), 1, 2e-3);
    EXPECT_EQ(openSides(grid.polygons), isBand ? 360 : 28);
    EXPECT_EQ(source->contents().fields[0].standardName, "");  // It lies along the rows.
    expectPattern(*source, {});
  }
}

TEST_F(Meshes, CentresAloneGiveTheirVoronoiCells) {
  std::vector<Vector3> centres;
  for (std::size_t cell = 0; cell < 92; ++cell) centres.push_back(hexagons.centre(cell));
  expectHexagons(*open(pointFile(centres)), false);

  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 6; ++trial) {
    chooseAngles();
    std::vector<Vector3> points(500);
    for (Vector3& point : points) point = normalized({normal(random), normal(random), normal(random)});
    const auto source = open(pointFile(points));
    expectWholeSphere(*source->contents().grid);
    expectPattern(*source, {});
  }

  std::vector<Vector3> lattice;  // Every four lie on a circle, and a whole row at each pole.
  for (const double latitude : evenly(-90, 10, 19)) {
    for (const double longitude : evenly(0, 10, 36)) lattice.push_back(pointAt(latitude, longitude));
  }
  const auto source = open(pointFile(lattice));
  EXPECT_EQ(source->contents().grid->polygons.cells(), 17 * 36 + 2);
  expectWholeSphere(*source->contents().grid);
}

TEST_F(Meshes, RegionalCentresKeepToTheirRegionAndLeaveItsHoles) {
  for (const double step : {0.5, 2e-4}) {
    std::vector<Vector3> points;
    for (int row = -20; row < 20; ++row) {
      for (int column = -20; column < 20; ++column) {
        if (std::hypot(row, column) > 9) points.push_back(pointAt(step * row, 180 + step * column));
      }
    }
    const auto source = open(pointFile(points));
    const Grid& grid = *source->contents().grid;
    ASSERT_EQ(grid.polygons.cells(), points.size());
    const double cellsCovered = areaOf(grid) * 4 * std::numbers::pi / std::pow(step * kDegree, 2);
    EXPECT_NEAR(cellsCovered / static_cast<double>(points.size()), 1, 0.02) << step;
    expectPattern(*source, {});
  }
}

TEST_F(Meshes, FortranOlamHasNothingUnderItsGround) {
  MadeFile grid{{{"w", 93}, {"m", 181}, {"slot", 7}, {"z", 4}},
                {{"ZT", {"z"}, {-50, 50, 200, 400}}, {"ZM", {"z"}, {0, 100, 300, 500}}}};
  for (const auto& [name, part] : {std::pair{"X", &Vector3::x}, {"Y", &Vector3::y}, {"Z", &Vector3::z}}) {
    grid.tabulate(name + std::string("EM"), {"m"},
                  [&, along = part](auto at) { return at["m"] ? 6e6 * hexagons.corner(at["m"] - 1).*along : 0; });
  }
  grid.tabulate("itab_w%npoly", {"w"}, [&](auto at) { return at["w"] ? hexagons.polygons.cellSides[at["w"] - 1] : 0; });
  grid.tabulate("itab_w%im", {"w", "slot"},
                [&](auto at) { return at["w"] ? 2 + cornerIn(at["w"] - 1, at["slot"]) : 1; });
  grid.tabulate("LPW", {"w"}, [](auto at) { return at["w"] == 5 ? 4 : 2; });
  grid.write(folder / "grid.h5");
  for (const int hour : {1, 0}) {
    MadeFile history{{{"a", 93}, {"b", 4}, {"one", 1}}};
    for (const auto& [name, value] : {std::pair{"time8", 3600 * hour},
                                      {"nl%nxp", 3},
                                      {"nl%iyear1", 2004},
                                      {"nl%imonth1", 2},
                                      {"nl%idate1", 28},
                                      {"nl%itime1", 2330}}) {
      history.variables.push_back({name, {"one"}, {1.0 * value}});
    }
    for (const char* name : {"THETA", "WC"})
      history.tabulate(name, {"a", "b"}, [&](auto at) { return 1000.0 * hour + 10.0 * at["a"] + at["b"]; });
    for (const auto& [name, part] : {std::pair{"VXE", &Vector3::x}, {"VYE", &Vector3::y}, {"VZE", &Vector3::z}}) {
      history.tabulate(name, {"a", "b"}, [&, along = part](auto at) {  // A solid body's turning, 10 m/s at the equator.
        return at["a"] ? cross({0, 0, 10}, hexagons.centre(at["a"] - 1)).*along : 0;
      });
    }
    history.write(folder / ("run-H-" + std::to_string(1 - hour) + ".h5"));
  }
  const auto source = openFields({{folder.path()}});
  const Contents& contents = source->contents();
  expectWholeSphere(*contents.grid);
  EXPECT_THAT(timeLabels(contents.times), testing::ElementsAre("2004-02-28 23:30:00", "2004-02-29 00:30:00"));
  EXPECT_THAT(contents.fields[0].levels, testing::ElementsAre(50, 200, 400));
  EXPECT_THAT(contents.fields[1].levels, testing::ElementsAre(100, 300, 500));
  EXPECT_THAT(source->read({0, 1, 0, 3, 0}), testing::ElementsAre(1011, 1012, 1013));
  EXPECT_THAT(source->read({0, 0, 0, 3, 4}), testing::ElementsAre(testing::IsNan(), testing::IsNan(), 53));
  EXPECT_NEAR(source->read({fieldNamed(*source, "UE")})[40], 10 * std::cos(latitudeOf(hexagons.centre(40)) * kDegree),
              0.05);
  EXPECT_NEAR(source->read({fieldNamed(*source, "VE"), 1, 2, 1, 40})[0], 0, 0.05);
}

}  // namespace
}  // namespace isobar::engine::fields
