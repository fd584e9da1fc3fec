#include "tests/example/logistic.h"

#include "profiler/session/session.h"
#include "tests/support/backends.h"

namespace isobar::tests {
namespace {

class WorkedExample : public BackendTest {};

TEST_P(WorkedExample, RunsGoesBackAndIsSwept) {
  const engine::WorkloadType type = engine::logistic::workloadType();
  profiler::Session session(device(), type, {type.parameters, {{"points", "5000"}}}, {.useTuned = false});
  session.advance(100);
  // Below a rate of 3, the population settles at 1 - 1 / rate.
  EXPECT_NEAR(session.frame({}, 100).frame().values(0), 0.6, 1e-6);
  EXPECT_EQ(session.frame({}, 1).frame().values(0), 0.625);

  wire::Tune sweep;
  sweep.add_kernels("growth");
  sweep.add_axes("x");
  int passed = 0;
  session.tune(
      sweep,
      [&](const wire::Record& record) { passed += record.has_trial() && record.trial().outcome() == wire::Trial::OK; },
      [] { return false; });
  EXPECT_GT(passed, 3);
}

ON_EVERY_BACKEND(WorkedExample);

}  // namespace
}  // namespace isobar::tests
