// Values, times, lists of files and differences.

#include "engine/fields/fields.h"
#include "tests/engine/fields/made_files.h"

namespace isobar::engine::fields {
namespace {

using testing::ElementsAre;
using testing::IsNan;

class DataSets : public FieldFilesTest {
 protected:
  /// Six cells of the pattern, plus the time.
  static MadeFile made(const std::vector<double>& days, const std::string& name = "t",
                       const std::vector<double>& latitudes = {10, 20}) {
    MadeFile file;
    file.addAxis("lat", latitudes, {{"units", "degrees_north"}});
    file.addAxis("lon", {0, 10, 20}, {{"units", "degrees_east"}});
    file.addAxis("time", days, {{"units", "days since 2000-02-28"}, {"calendar", "360_day"}});
    file.tabulate(name, {"time", "lat", "lon"},
                  [&](auto at) { return pattern(pointAt(latitudes[at["lat"]], 10.0 * at["lon"])) + days[at["time"]]; })
        .texts["units"] = "K";
    return file;
  }

  std::vector<double> decoded(NetcdfType type, const std::vector<double>& stored,
                              const std::map<std::string, std::vector<double>>& numbers, bool isUnsigned = false) {
    MadeFile file = made({0});
    file["t"] = {"t", {"lat", "lon"}, stored, {{"_Unsigned", isUnsigned ? "true" : ""}}, numbers, type};
    return open(file)->read({});
  }
};

TEST_F(DataSets, HonourFillValuesRangesAndPacking) {
  EXPECT_THAT(decoded(NetcdfType::Short, {-5, 0, 7, 8, 100, 101},
                      {{"_FillValue", {7}}, {"valid_range", {0, 100}}, {"scale_factor", {0.5}}, {"add_offset", {200}}}),
              ElementsAre(IsNan(), 200, IsNan(), 204, 250, IsNan()));
  EXPECT_THAT(
      decoded(NetcdfType::Float, {1e20, -999.9, 9.969209968386869e36, NAN, 1, 0}, {{"missing_value", {1e20, -999.9}}}),
      ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), 1, 0));
  EXPECT_THAT(decoded(NetcdfType::Short, {-32767, 0, 1, 2, 3, 4}, {{"valid_max", {30.0}}, {"scale_factor", {10}}}),
              ElementsAre(IsNan(), 0, 10, 20, 30, IsNan()));
  EXPECT_THAT(decoded(NetcdfType::Byte, {-1, -2, -127, 0, 1, 127}, {{"_FillValue", {-1}}}, true),
              ElementsAre(IsNan(), 254, 129, 0, 1, 127));
}

TEST_F(DataSets, AFolderIsOneSortedAxisWhateverItsFilesAreCalled) {
  made({3, 4}).write(folder / "a.nc");
  MadeFile packed = made({0, 2});
  for (double& value : packed["t"].values) value = (value - 5) / 2;
  packed["t"].numbers = {{"scale_factor", {2}}, {"add_offset", {5}}};
  packed["time"] = {"time", {"time"}, {24, 72}, {{"units", "hours since 2000-02-27 00:00"}, {"calendar", "360_day"}}};
  packed.write(folder / "b");
  made({4}, "q").write(folder / "c.nc");
  tests::writeFile(folder / "notes.txt", "Not a field");
  tests::writeFile(folder / "._a.nc", "Nor this");

  const auto source = openFields({{folder.path()}});
  EXPECT_THAT(timeLabels(source->contents().times),
              ElementsAre("2000-02-28 00:00:00", "2000-02-30 00:00:00", "2000-03-01 00:00:00", "2000-03-02 00:00:00"));
  expectPattern(*source, {0, 1}, 2);
  expectPattern(*source, {0, 2}, 3);
  expectPattern(*source, {fieldNamed(*source, "q"), 3}, 4);
  EXPECT_THAT(source->read({fieldNamed(*source, "q"), 0}), testing::Each(IsNan()));
  EXPECT_THAT(source->contents().remarks, testing::IsEmpty());
  EXPECT_THAT(openFields({{folder / "a.nc", made({4, 5}).write(folder / "d.nc")}})->contents().remarks,
              ElementsAre(testing::HasSubstr("1 of the times occurs more than once")));
}

TEST_F(DataSets, FilesWithoutTimesAreNumberedByName) {
  for (const int number : {10, 9}) {
    MadeFile file = made({1.0 * number});
    file.variables.erase(file.variables.begin() + 2);
    file["t"].dimensions = {"lat", "lon"};
    file.write(folder / ("out" + std::to_string(number) + ".nc"));
  }
  const auto source = openFields({{folder.path()}});
  EXPECT_THAT(timeLabels(source->contents().times), ElementsAre("Record 1", "Record 2"));
  expectPattern(*source, {0, 1}, 10);
}

TEST_F(DataSets, FilesThatDoNotBelongTogetherAreRefused) {
  const std::string first = made({0}).write(folder / "a.nc");
  const auto refused = [&](const MadeFile& other, const std::string& cause) {
    expectRefusal({{first, other.write(folder / "b.nc")}}, cause);
  };
  refused(made({1}, "t", {10, 20, 30}), "b.nc has 9 cells, but the mesh in " + first + " has 6.");
  refused(made({1}, "t", {20, 10}), "they lie elsewhere");
  MadeFile other = made({1});
  other["t"].texts["units"] = "degC";
  refused(other, "t has other units (degC, not K)");
  other = made({1});
  other["time"].texts["calendar"] = "noleap";
  refused(other, "has the noleap calendar");
}

TEST_F(DataSets, AreSubtractedAtTheTimesThatTheyShare) {
  const std::string first = made({0, 1, 2}).write(folder / "a.nc");
  MadeFile other = made({1, 2, 3}, "t", {20, 10});
  for (double& value : other["t"].values) value += 0.25;
  const auto difference = openFields({{first}, {}, {other.write(folder / "b.nc")}});
  EXPECT_THAT(timeLabels(difference->contents().times), ElementsAre("2000-02-29 00:00:00", "2000-02-30 00:00:00"));
  EXPECT_TRUE(difference->contents().fields[0].isSigned);
  EXPECT_THAT(difference->read({0, 1}), testing::Each(testing::DoubleNear(-0.25, 1e-12)));

  const FieldRange anomaly = rangesOf(*openFields({{first}, {}, {made({7}).write(folder / "c.nc")}}))[0];
  EXPECT_NEAR(anomaly.least, -7, 1e-12);
  EXPECT_NEAR(anomaly.most, -5, 1e-12);

  EXPECT_EQ(openFields({{first}, {}, {made({1, 1 + 1e-6, 2}).write(folder / "c.nc")}})->contents().timeCount(), 2);

  const auto refused = [&](const MadeFile& file, const std::string& cause) {
    expectRefusal({{first}, {}, {file.write(folder / "d.nc")}}, cause);
  };
  refused(made({5, 6}), "no time in common");
  refused(made({0}, "q"), "no field in common");
  refused(made({0}, "t", {10, 20, 30}), "has 9 cells");
  refused(made({0}, "t", {11, 25}), "they lie elsewhere");
}

TEST_F(DataSets, AHugeFileIsReadOneSliceAtATime) {
  MadeFile file;
  file.addAxis("lat", evenly(-89, 2, 90), {});
  file.addAxis("lon", evenly(0, 2, 180), {});
  file.addAxis("lev", evenly(1, 1, 200), {});
  file.addAxis("time", evenly(0, 1, 80000), {{"units", "hours since 2000-01-01"}});
  file.variables.push_back({.name = "t", .dimensions = {"time", "lev", "lat", "lon"}, .chunk = {1, 1, 90, 180}});
  EXPECT_THAT(open(file)->read({0, 79999, 199}),
              testing::AllOf(testing::SizeIs(16200), testing::Each(IsNan())));  // Of 2 TB.
}

TEST_F(DataSets, BadFilesGetASentence) {
  expectRefusal({{"http://localhost:1/a.nc"}}, "No such file");
  tests::writeFile(folder / "a.nc", std::string(2000, 'x'));
  expectRefusal({{folder / "a.nc"}}, "is not a NetCDF or HDF5 file");
  for (const auto format : {NetcdfWriter::Format::Hdf5, NetcdfWriter::Format::Classic}) {
    MadeFile file = made({0});
    file.format = format;
    const std::filesystem::path path = file.write(folder / "a.nc");
    resize_file(path, file_size(path) - 1);
    expectRefusal({{path}}, "cut off");
  }
  MadeFile file = made({0});
  file.variables.erase(file.variables.begin());
  EXPECT_THAT([&] { open(file); }, tests::throwsSaying<MissingGridError>("it has no latitudes; give its grid file"));
  expectRefusal({{made({0}, "t", {100, 200}).write(folder / "a.nc")}}, "a latitude of 100");
}

TEST_F(DataSets, AMeshAloneShowsItsCellsAreas) {
  MadeFile file;
  file.addAxis("lat", {-45, 45}, {});
  file.addAxis("lon", {0, 90, 180, 270}, {});
  EXPECT_THAT(open(file)->read({}),
              testing::AllOf(testing::SizeIs(8), testing::Each(testing::DoubleNear(std::numbers::pi / 2, 1e-12))));
}

TEST_F(DataSets, TextFromAFileIsMadePlain) {
  MadeFile file = made({0});
  file["t"].texts = {{"units", "\xb0K"}, {"long_name", "Température\033[2J"}};
  const FieldInfo field = open(file)->contents().fields[0];
  EXPECT_EQ(field.unit, "?K");
  EXPECT_EQ(field.label, "Température?[2J");
}

TEST_F(DataSets, AsAWorkloadAStepIsTheNextTime) {
  const WorkloadType type = workloadType();
  const auto executor = Executor::create(chooseDevice("serial"));
  const std::string files = made({0, 1}).write(folder / "a.nc") + "\n" + made({5}).write(folder / "b.nc");
  const auto workload = type.create(*executor, Settings(type.parameters, {{"files", files}}));
  EXPECT_THAT(workload->facts().times, ElementsAre(0, 86400, 5 * 86400));
  EXPECT_EQ(workload->facts().usualSteps, 2);
  const float first = workload->sampleAt(0, 0, 4);
  const std::vector<std::byte> saved(workload->state().begin(), workload->state().end());
  for (int step = 1; step <= 3; ++step) workload->step(step);
  EXPECT_FLOAT_EQ(workload->sampleVolume(0)[4], first + 5);
  std::ranges::copy(saved, workload->state().begin());
  EXPECT_EQ(workload->sample(0, 0)[4], first);
}

TEST_F(DataSets, EverySampleGivesItsKnownValues) {
  const std::filesystem::path samples = ISOBAR_SAMPLES;
  if (!exists(samples)) GTEST_SKIP() << "There are no samples.";
  struct Known {
    std::string file, grid;
    std::size_t cells;
    std::string variable;
    double least, most;
  };
  for (const Known& known :
       std::vector<Known>{{"olam-H-2000-01-14-000000.h5", "olam-grid.h5", 1442, "THETA", 242.0648, 1188.034},
                          {"icon-triangles.nc", "", 320, "t2m", 202.8259, 309.5146},
                          {"cf-latlon.nc", "", 1152, "t2m", 201.8210, 313.5364},
                          {"ugrid-two-triangles.nc", "", 2, "Mesh2_fcvar", 0.8, 1.1},
                          {"ugrid-cubed-sphere-data.nc", "ugrid-cubed-sphere.ug", 5400, "psi", 0.463104, 1.536896},
                          {"mpas-mesh.nc", "", 162, "areaCell", 0.0673367, 0.0802619},
                          {"mpas-centres-only.nc", "", 163842, "surface_pressure", 51424.95, 104577.73}}) {
    SCOPED_TRACE(known.file);
    FieldFiles files{{samples / known.file}};
    if (!known.grid.empty()) {
      EXPECT_THROW(openFields(files), MissingGridError);
      files.grid = {samples / known.grid};
    }
    const auto source = openFields(files);
    EXPECT_EQ(source->contents().grid->polygons.cells(), known.cells);
    const FieldRange range = rangesOf(*source)[fieldNamed(*source, known.variable)];
    EXPECT_NEAR(range.least / known.least, 1, 1e-6);
    EXPECT_NEAR(range.most / known.most, 1, 1e-6);
    if (known.cells > 2) expectWholeSphere(*source->contents().grid);

    const std::string other = samples / (known.cells == 162 ? "olam-grid.h5" : "mpas-mesh.nc");
    expectRefusal({files.files, {other}}, "has " + std::to_string(known.cells) + " cells, but the mesh in " + other
                                              + (known.cells == 162 ? " has 1442." : " has 162."));
  }
}

}  // namespace
}  // namespace isobar::engine::fields
