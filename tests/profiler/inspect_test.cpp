// Queries against fields whose answers are known exactly.

#include <random>

#include "engine/core/error.h"
#include "profiler/capture/capture_file.h"
#include "profiler/inspect/stored_answer.h"
#include "profiler/session/describe.h"
#include "profiler/trace/recording.h"
#include "tests/support/scratch.h"
#include "tests/support/wire_meshes.h"

namespace isobar::profiler {
namespace {

using engine::kDegree;
using engine::pointAt;
using engine::Vector3;
using testing::HasSubstr;
using tests::hexagons;
using tests::rectangles;
using Formula = std::function<double(Vector3 point, int level, int step)>;

constexpr int kLevels = 3;

/// A recording of one field with levels, at the given steps of 60 s.
struct Stored {
  Stored(const wire::Mesh& mesh, const Formula& formula, bool onCorners = false, const std::vector<int>& steps = {0},
         int levelsKept = kLevels) {
    wire::Record record;
    record.mutable_run()->set_step_seconds(60);
    for (int level = 0; level < kLevels; ++level) record.mutable_run()->add_level_heights(100.0 * level);
    wire::FieldInfo& field = *record.mutable_run()->add_fields();
    field.set_label("Heat");
    field.set_has_levels(true);
    field.set_is_on_corners(onCorners);
    recording.apply(wire::Record(record));
    *record.mutable_mesh() = mesh;
    recording.apply(wire::Record(record));
    const auto& points = onCorners ? mesh.corners() : mesh.centres();
    for (const int step : steps) {
      for (int level = 0; level < levelsKept; ++level) {
        wire::Record slice;
        slice.mutable_frame()->set_step(step);
        slice.mutable_frame()->set_level(level);
        for (int i = 0; i < points.size() / 3; ++i)
          slice.mutable_frame()->add_values(static_cast<float>(formula(pointOf(points, i), level, step)));
        recording.apply(std::move(slice));
      }
    }
    geometry.emplace(recording.mesh());
  }

  wire::Answer ask(wire::Query::Kind kind, const std::vector<std::pair<double, double>>& places = {}, int first = 0,
                   int last = 0) {
    wire::Query query;
    query.set_kind(kind);
    query.set_first_step(first);
    query.set_last_step(last);
    query.set_least_wavenumber(band.least);
    query.set_most_wavenumber(band.most);
    for (const auto& [latitude, longitude] : places) {
      query.add_places()->set_latitude(latitude);
      query.mutable_places()->rbegin()->set_longitude(longitude);
    }
    return answerFromFrames(query, recording.run(), recording.frames(), &*geometry, 0, [] { return false; }).value();
  }

  Band band;
  Recording recording;
  std::optional<Geometry> geometry;
};

double wave(Vector3 point, int level, int /*step*/) { return std::sin(3 * point.x + point.z) * point.y + level; }

double profileError(const wire::Mesh& mesh, bool onCorners, double mostLatitude) {
  Stored stored(mesh, wave, onCorners);
  std::mt19937 random(5);
  std::uniform_real_distribution<double> any(-1, 1);
  double squares = 0;
  constexpr int kPlaces = 600;
  for (int i = 0; i < kPlaces; ++i) {
    const std::pair place{mostLatitude * any(random), 180 * any(random)};
    const wire::Answer answer = stored.ask(wire::Query::PROFILE, {place});
    if (answer.values_size() != kLevels) return NAN;
    squares += std::pow(answer.values(2) - wave(pointAt(place.first, place.second), 2, 0), 2);
  }
  return std::sqrt(squares / kPlaces);
}

TEST(Inspecting, InterpolationIsOfSecondOrderOnAnyMesh) {
  for (const bool onCorners : {false, true}) {
    const double fine = profileError(hexagons(24), onCorners, 90);
    EXPECT_LT(fine, 2e-3);
    EXPECT_GT(profileError(hexagons(12), onCorners, 90) / fine, 3.4);
    EXPECT_GT(profileError(rectangles(-90, 0, 30, 60, 6), onCorners, 86)
                  / profileError(rectangles(-90, 0, 60, 120, 3), onCorners, 86),
              3.4);
  }
}

TEST(Inspecting, EveryCentreCornerAndSideIsFound) {
  for (const wire::Mesh& mesh : {hexagons(2), hexagons(9), rectangles(-90, -180, 18, 36, 10)}) {
    const Interpolator interpolator(mesh);
    for (int cell = 0; cell < mesh.cell_sides_size(); ++cell)
      ASSERT_EQ(interpolator.cellAt(normalized(pointOf(mesh.centres(), cell))), cell);
    for (int latitude = -90; latitude <= 90; latitude += 5) {
      for (int longitude = -180; longitude <= 180; longitude += 5) {
        for (const bool ofCorners : {false, true}) {
          const Stencil stencil = interpolator.stencilAt(pointAt(latitude, longitude), ofCorners);
          ASSERT_FLOAT_EQ(weightedMean(stencil, 0.5, [](std::uint32_t) { return 7.0F; }), 7)
              << latitude << " " << longitude;
        }
      }
    }
  }
}

TEST(Inspecting, ASectionFollowsTheGreatCircleAcrossTheDateLine) {
  Stored stored(hexagons(24), wave);
  const wire::Answer answer = stored.ask(wire::Query::SECTION, {{45, 135}, {45, -135}});
  ASSERT_EQ(answer.values_size(), kLevels * answer.x_size());
  EXPECT_NEAR(*answer.x().rbegin(), 60, 1e-9);
  const Vector3 from = pointAt(45, 135);
  const Vector3 to = pointAt(45, -135);
  for (int i = 0; i < answer.x_size(); ++i) {
    const double angle = answer.x(i) * kDegree;
    const Vector3 point = normalized(std::sin(60 * kDegree - angle) * from + std::sin(angle) * to);
    ASSERT_NEAR(answer.values(answer.x_size() + i), wave(point, 1, 0), 5e-3);
  }
  EXPECT_THAT(stored.ask(wire::Query::SECTION, {{10, 20}, {-10, -160}}).refusal(), HasSubstr("opposite"));
  EXPECT_THAT(stored.ask(wire::Query::SECTION, {{10, 20}}).refusal(), HasSubstr("too few"));
  EXPECT_THAT(stored.ask(wire::Query::PROFILE, {{NAN, 20}}).refusal(), HasSubstr("no place"));
}

TEST(Inspecting, ZonalMeansAreWeightedByAreaAndLeaveOutWhatIsMissing) {
  // Around a latitude circle x^2 averages cos^2 / 2. Level 1 is missing over the western half, and level 2 northward.
  const auto formula = [](Vector3 point, int level, int) {
    return (level == 1 && point.y < 0) || (level == 2 && point.z > 0) ? NAN : point.x * point.x + point.z;
  };
  for (const bool onCorners : {false, true}) {
    Stored stored(hexagons(24), formula, onCorners);
    double area = 0;
    for (const Stencil& band : stored.geometry->bands(onCorners).areas) {
      for (const Share& share : band) area += share.weight;
    }
    EXPECT_NEAR(area, 4 * std::numbers::pi, 1e-4);
    const wire::Answer answer = stored.ask(wire::Query::ZONAL_MEAN);
    ASSERT_GT(answer.x_size(), 50);
    for (int i = 0; i < answer.x_size(); ++i) {
      const double latitude = answer.x(i) * kDegree;
      const double exact = std::pow(std::cos(latitude), 2) / 2 + std::sin(latitude);
      EXPECT_NEAR(answer.values(i), exact, 4e-3) << answer.x(i);
      EXPECT_NEAR(answer.values(answer.x_size() + i), exact, 2e-2) << answer.x(i);
      EXPECT_TRUE(std::abs(answer.x(i)) < 4 || std::isnan(answer.values(2 * answer.x_size() + i)) == (latitude > 0));
    }
  }
}

TEST(Inspecting, ARegionalMeshHasValuesOnlyWithinIt) {
  Stored stored(rectangles(20, 170, 10, 10, 2), [](Vector3 point, int, int) { return latitudeOf(point); });
  EXPECT_NEAR(stored.ask(wire::Query::PROFILE, {{30.3, -179.5}}).values(0), 30.3, 0.02);
  EXPECT_NEAR(stored.ask(wire::Query::PROFILE, {{20.2, 170.2}}).values(0), 21, 1e-4);
  EXPECT_THAT(stored.ask(wire::Query::PROFILE, {{30, 160}}).refusal(), HasSubstr("outside the mesh"));
  EXPECT_THAT(stored.ask(wire::Query::PROFILE, {{-30, 0}}).refusal(), HasSubstr("outside the mesh"));
  const wire::Answer section = stored.ask(wire::Query::SECTION, {{0, 175}, {60, 175}});
  for (int i = 0; i < section.x_size(); ++i) {
    EXPECT_TRUE(std::abs(std::abs(section.x(i) - 30) - 10) < 0.1
                || std::isnan(section.values(i)) == (std::abs(section.x(i) - 30) > 10));
  }
  const wire::Answer rows = stored.ask(wire::Query::ZONAL_MEAN);
  ASSERT_EQ(rows.x_size(), 10);
  for (int row = 0; row < 10; ++row) EXPECT_NEAR(rows.values(row), 21 + 2 * row, 1e-3);
}

double twoWaves(Vector3 point, int /*level*/, int step) {
  const double longitude = std::atan2(point.y, point.x);
  return 1e4 + (1 + step) * (1 - point.z * point.z) * (6 * std::cos(3 * longitude + 1) + 2 * std::sin(7 * longitude));
}

TEST(Inspecting, ASpectrumHasEachWavesVariance) {
  for (const bool onCorners : {false, true}) {
    Stored stored(hexagons(40), twoWaves, onCorners, {0, 1});
    const wire::Answer spectrum = stored.ask(wire::Query::ZONAL_SPECTRUM, {{-45, 10}});
    ASSERT_EQ(spectrum.x(2), 3);
    EXPECT_NEAR(spectrum.x_size(), 79, 1);  // Half of the 159 cells around that circle.
    for (int wave = 1; wave <= spectrum.x_size(); ++wave)
      EXPECT_NEAR(spectrum.values(wave - 1),
                  wave == 3   ? 4.5
                  : wave == 7 ? 0.5
                              : 0,
                  wave == 3 || wave == 7 ? 0.02 : 1e-4);
    EXPECT_NEAR(stored.ask(wire::Query::ZONAL_SPECTRUM, {{45, 0}}, 0, 1).values(2), 4.5 * (1 + 4) / 2, 0.05);

    // Both winds are this one field. The mean of cos^4 by area, from 30 to 60 degrees, is 0.2937.
    EXPECT_NEAR(stored.ask(wire::Query::ENERGY_SPECTRUM).values(2), 18 * 0.2937, 0.03);
  }
  Stored region(rectangles(10, 0, 10, 20, 2), twoWaves);
  EXPECT_THAT(region.ask(wire::Query::ZONAL_SPECTRUM, {{20, 10}}).refusal(), HasSubstr("all the way round"));
  EXPECT_THAT(region.ask(wire::Query::FILTER).refusal(), HasSubstr("all the way round"));
}

TEST(Inspecting, AFilterKeepsItsWavesAndWhatIsMissing) {
  const wire::Mesh mesh = hexagons(30);
  Stored stored(mesh, [](Vector3 point, int level, int step) {
    return point.z > 0.9 && point.x > 0 ? NAN : twoWaves(point, level, step);
  });
  for (const Band band : {Band{0, 0}, {0, 3}, {4, 50}}) {
    stored.band = band;
    const wire::Answer answer = stored.ask(wire::Query::FILTER);
    ASSERT_EQ(answer.values_size(), mesh.cell_sides_size());
    for (int cell = 0; cell < answer.values_size(); ++cell) {
      const Vector3 point = pointOf(mesh.centres(), cell);
      ASSERT_EQ(std::isnan(answer.values(cell)), point.z > 0.9 && point.x > 0);
      if (std::abs(point.z) > 0.85) continue;
      const double longitude = std::atan2(point.y, point.x);
      const double waves = band.least > 3 ? 2 * std::sin(7 * longitude) : band.most * 2 * std::cos(3 * longitude + 1);
      ASSERT_NEAR(answer.values(cell), (band.least == 0 ? 1e4 : 0) + (1 - point.z * point.z) * waves, 0.04);
    }
  }
  stored.band = {5, 4};
  EXPECT_THAT(stored.ask(wire::Query::FILTER).refusal(), HasSubstr("first wavenumber"));
}

TEST(Inspecting, StoredFramesGiveSeriesAndMeansAndRefuseTheRest) {
  const auto formula = [](Vector3 point, int, int step) { return point.z > 0 && step == 0 ? NAN : 1.0 * step; };
  Stored stored(hexagons(4), formula, false, {0, 10, 20, 21, 22, 30, 40}, 1);
  const wire::Answer series = stored.ask(wire::Query::SERIES, {{-50, 0}}, 5, 21);
  EXPECT_THAT(series.x(), testing::ElementsAre(600, 1200, 1260));
  EXPECT_THAT(series.values(), testing::Pointwise(testing::FloatEq(), {10.0F, 20.0F, 21.0F}));
  // Frames that lie close together do not pull the mean towards them.
  const wire::Answer mean = stored.ask(wire::Query::TIME_MEAN, {}, 0, 99);
  EXPECT_EQ(mean.samples(), 7);
  EXPECT_EQ(mean.last_step(), 40);
  for (int cell = 0; cell < mean.values_size(); ++cell)
    EXPECT_FLOAT_EQ(mean.values(cell), pointOf(stored.recording.mesh()->centres(), cell).z > 0 ? 25 : 20);
  EXPECT_THAT(stored.ask(wire::Query::ZONAL_MEAN).refusal(),
              HasSubstr("all 3 levels of Heat, and the recording holds 1"));
  EXPECT_THAT(stored.ask(wire::Query::TIME_MEAN, {}, 1, 9).refusal(), HasSubstr("no frame in that time"));
}

TEST(Inspecting, ReadingsStayBoundedAndAreSaved) {
  Recording live(Recording::Keep::Bounded);
  wire::Record record;
  record.mutable_run();
  live.apply(wire::Record(record));
  record.mutable_readings()->add_metrics();
  for (int step = 0; step <= 4000; ++step) {
    record.mutable_readings()->set_step(step);
    record.mutable_readings()->mutable_metrics(0)->set_value(2 * step);
    live.apply(wire::Record(record));
  }
  const tests::ScratchFolder folder;
  CaptureWriter writer(folder / "a.isobar", engine::Overwrite::Refuse);
  live.save(writer);
  writer.finish();
  Recording opened;
  readCapture(folder / "a.isobar", [&](wire::Record&& read, double) {
    opened.apply(std::move(read));
    return true;
  });
  EXPECT_LT(opened.readings().size(), 2000);
  std::int64_t before = 0;
  for (const auto& [step, readings] : opened.readings()) {
    EXPECT_LE(step - std::exchange(before, step), 6);
    EXPECT_EQ(readings.metrics(0).value(), 2 * step);
  }
  EXPECT_EQ(before, 4000);
}

}  // namespace
}  // namespace isobar::profiler
