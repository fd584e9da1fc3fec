#include "tests/support/waves.h"

#include <gtest/gtest.h>

#include "tests/support/backends.h"

namespace isobar::engine::olam {
namespace {

class ShallowWater : public tests::BackendTest {};
ON_EVERY_BACKEND(ShallowWater);

/// The Fortran OLAM's error at NXP 24 is 6.8e-5.
TEST_P(ShallowWater, WilliamsonsSteadyFlowConverges) {
  const double fine = tests::williamsonError<float>(device(), 24);
  EXPECT_GT(std::log2(tests::williamsonError<float>(device(), 12) / fine), 1.5);
  EXPECT_LT(fine, 1.5 * 6.8e-5);
}

TEST_P(ShallowWater, AWaveLeavesRefinedCellsWithLittleEcho) {
  EXPECT_LT(tests::reflection(device(), 20, 1, true), 0.05);
}

}  // namespace
}  // namespace isobar::engine::olam
