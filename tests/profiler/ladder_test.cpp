#include "profiler/ladder/ladder.h"

#include <gtest/gtest.h>

#include <cmath>

#include "engine/registry.h"
#include "engine/workload/state.h"
#include "profiler/ladder/standings.h"
#include "profiler/session/session.h"
#include "tests/support/backends.h"

namespace isobar::profiler {
namespace {

class Climbing : public tests::BackendTest {};
ON_EVERY_BACKEND(Climbing);

std::vector<wire::Rung> climb(const engine::WorkloadType& type, const std::string& backend, const std::string& top) {
  wire::Climb request;
  request.mutable_run()->set_backend(backend);
  request.mutable_run()->mutable_settings()->insert({{"nxp", "12"}, {"levels", "16"}, {"variant", top}});
  std::vector<wire::Rung> rungs;
  climbLadder(
      type, request, [&](const wire::Record& record) { rungs.push_back(record.rung()); }, [] { return false; });
  return rungs;
}

double figure(const std::vector<wire::Rung>& rungs, const std::string& name, const std::string& key) {
  for (const wire::Metric& metric : std::ranges::find(rungs, name, &wire::Rung::name)->figures()) {
    if (metric.key() == key) return metric.value();
  }
  return NAN;
}

TEST_P(Climbing, ChecksEachRungAndShowsItsIdeaAtWork) {
  const std::vector<wire::Rung> rungs = climb(engine::workloadType("olam"), GetParam(), "fp32");
  const bool isGpu = device().backend == engine::Backend::Cuda;
  ASSERT_EQ(rungs.size(), 11);
  const std::vector<Standing> standings = standingsOf(rungs);
  EXPECT_EQ(standings.size(), isGpu ? 11 : device().backend == engine::Backend::OpenMp ? 5 : 4);
  for (const Standing& standing : standings) EXPECT_TRUE(standing.isCorrect()) << standing.rung->name();
  EXPECT_GT(rungs.back().error(), 1e-9);
  EXPECT_EQ(figure(rungs, "fp32", "fewest_bytes") * 2, figure(rungs, isGpu ? "graph" : "fused", "fewest_bytes"));
  EXPECT_GT(figure(rungs, "ordered-mesh", "near_neighbours"), figure(rungs, "serial", "near_neighbours"));
  if (!isGpu) return;
  EXPECT_DOUBLE_EQ(figure(rungs, "first-port", "copied"), 2e-6 * 8 * 16 * (3 * 1442 + 4320));
  EXPECT_EQ(figure(rungs, "resident", "copied"), 0);
  EXPECT_EQ(figure(rungs, "registers", "launch_calls"), 19);
  EXPECT_EQ(figure(rungs, "graph", "launch_calls"), 1);
}

TEST(Ladder, ARungThatComputesSomethingElseIsWrong) {
  engine::WorkloadType type = engine::workloadType("olam");
  type.create = [](engine::Executor& executor, const engine::Settings& settings) {
    engine::Settings::Values values = settings.values();
    values["dt"] = settings.text("variant") == "fused" ? "1799.99" : "1800";
    const engine::WorkloadType& model = engine::workloadType("olam");
    return model.create(executor, engine::Settings(model.parameters, values));
  };
  const std::vector<wire::Rung> rungs = climb(type, "serial", "fused");
  for (const Standing& standing : standingsOf(rungs)) {
    EXPECT_EQ(standing.isCorrect(), standing.rung->name() != "fused");
    EXPECT_EQ(standing.checkText().starts_with("WRONG"), !standing.isCorrect());
  }
  EXPECT_TRUE(std::isnan(relativeError(std::array{1.0, HUGE_VAL}, std::array{1.0, 2.0}, 1)));
}

Session modelOn(const engine::Device& device, engine::Settings::Values settings) {
  settings.insert({{"nxp", "5"}, {"levels", "13"}});
  const engine::WorkloadType& type = engine::workloadType("olam");
  return {device, type, engine::Settings(type.parameters, settings), {.trace = false, .useTuned = false}};
}

std::vector<double> momentumAt(Session& session, std::int64_t step) {
  session.seek(step);
  return engine::readState(session.workload(), session.executor(), session.facts().stateArrays[3]);
}

TEST_P(Climbing, AnotherVariantTakesOverTheStateAndCanGoBack) {
  Session first = modelOn(engine::chooseDevice("serial"), {{"variant", "serial"}, {"precision", "fp32"}});
  first.advance(11);
  first.seek(2);
  Session second = modelOn(device(), {{"precision", "fp64"}});
  second.takeOver(first);
  EXPECT_EQ(second.step(), 11);
  const std::vector<double> handedOver = momentumAt(first, 11);
  second.advance(9);
  const std::vector<double> later = momentumAt(second, 20);

  Session alone = modelOn(device(), {{"precision", "fp64"}});
  alone.advance(20);
  EXPECT_NE(momentumAt(alone, 20), later);
  EXPECT_LT(relativeError(later, momentumAt(alone, 20), 1), 1e-5);
  EXPECT_EQ(momentumAt(second, 10), momentumAt(alone, 10));
  EXPECT_EQ(momentumAt(second, 11), handedOver);
  EXPECT_EQ(momentumAt(second, 20), later);

  // Run again from the start, it is its own throughout.
  second.reset();
  second.advance(20);
  for (const int step : {20, 11, 17}) EXPECT_EQ(momentumAt(second, step), momentumAt(alone, step)) << step;

  Session other = modelOn(device(), {{"case", "steady-jet"}});
  other.takeOver(first);
  EXPECT_EQ(other.step(), 0);
}

}  // namespace
}  // namespace isobar::profiler
