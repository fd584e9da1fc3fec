#include <gtest/gtest.h>

#include <random>

#include "engine/mesh/polygons.h"
#include "engine/mesh/refinement.h"
#include "profiler/capture/capture_file.h"
#include "profiler/compare/field_comparison.h"
#include "profiler/compare/norms.h"
#include "profiler/compare/times.h"
#include "profiler/inspect/interpolator.h"
#include "profiler/session/describe.h"
#include "tests/support/programs.h"

namespace isobar::profiler {
namespace {

/// Over a sphere the mean of |z| is 1/2 and that of z² is 1/3, however the cells crowd around one pole.
TEST(Norms, WeighCellsByTheirAreas) {
  const std::array regions{engine::RefinedRegion{{0, 0, 1}, 30, 2}};
  const wire::Mesh mesh = describe(polygonsOf(engine::refinedMesh(12, regions)));
  const std::vector<float> baseline(mesh.cell_sides_size(), 3);
  std::vector<float> values;
  for (std::size_t cell = 0; cell < baseline.size(); ++cell) values.push_back(3 + pointOf(mesh.centres(), cell).z);
  values[5] = NAN;
  const wire::Norms norms = normsOf(baseline, values, cellAreas(mesh));
  EXPECT_NEAR(norms.mean(), 0.5, 2e-3);
  EXPECT_NEAR(norms.rms(), std::sqrt(1 / 3.0), 2e-3);
  EXPECT_NEAR(norms.largest(), 1, 2e-3);
  EXPECT_NEAR(norms.field_rms(), 3, 1e-6);
  EXPECT_NEAR(variationOf(values, cellAreas(mesh)), std::sqrt(1 / 3.0), 2e-3);
}

TEST(CompareFields, ValuesThatHaveGoneMissingAreADifference) {
  Recording stored;
  readCapture(tests::storedFolder() / "gpu-run.isobar",
              [&](wire::Record&& record, double) { return stored.apply(std::move(record)), true; });
  FieldComparison comparison(stored, stored, false, 1);
  const auto [slice, step] = comparison.nextWanted().value();
  const auto& kept = stored.frames().nearest(slice, step)->values();
  std::vector<float> values(kept.begin(), kept.end());
  comparison.add(slice, step, values);
  EXPECT_EQ(comparison.verdictText(slice), "Identical");
  values[3] = NAN;
  comparison.add(slice, step, values);
  EXPECT_EQ(comparison.verdictText(slice), "Different weather");
}

/// Each kernel is launched 100 times, with a scatter of 5%.
Recording timed(const std::map<std::string, double>& kernels, unsigned seed) {
  std::mt19937 random(seed);
  Recording recording;
  wire::Record launches;
  for (const auto& [name, ns] : kernels) {
    wire::Record declared;
    declared.mutable_kernel()->set_name(name);
    *declared.mutable_kernel()->mutable_default_shape() = toWire({64, 1});
    *declared.mutable_kernel()->mutable_current()->mutable_shape() = toWire({64, 1});
    recording.apply(std::move(declared));
    wire::TypeTotal& total = *launches.mutable_activity()->add_totals();
    total.set_type(launches.activity().new_types_size());
    total.set_count(100);
    for (int launch = 0; launch < 100; ++launch)
      total.add_recent_ns(std::llround(std::normal_distribution(ns, 0.05 * ns)(random)));
    wire::EventType& type = *launches.mutable_activity()->add_new_types();
    type.set_name(name);
    *type.mutable_shape() = toWire({64, 1});
  }
  recording.apply(std::move(launches));
  return recording;
}

TEST(CompareTimes, CallsATieOnlyWithinTheNoise) {
  using Outcome = TimeDifference::Outcome;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const auto rows = compareTimes(timed({{"a", 1e4}, {"b", 1e4}, {"c", 1e4}, {"old", 50}}, seed),
                                   timed({{"a", 1e4}, {"b", 0.9e4}, {"c", 2e4}, {"new", 50}}, seed + 100));
    std::vector<Outcome> outcomes;
    std::ranges::transform(rows, std::back_inserter(outcomes), &TimeDifference::outcome);
    ASSERT_EQ(outcomes, (std::vector{Outcome::Tie, Outcome::Faster, Outcome::Slower, Outcome::OnlyInRun,
                                     Outcome::OnlyInBaseline}));
    EXPECT_NEAR(rows[2].speedup(), 0.5, 0.02);
  }
}

}  // namespace
}  // namespace isobar::profiler
