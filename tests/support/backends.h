#pragma once

#include <gtest/gtest.h>

#include "engine/exec/device.h"

/// Skips the test, visibly and with the reason, on a machine with no GPU.
#define SKIP_WITHOUT_GPU()                                                           \
  if (const auto found = ::isobar::engine::findDevices(); !found.whyNoGpu.empty()) { \
    GTEST_SKIP() << found.whyNoGpu;                                                  \
  }

namespace isobar::tests {

/// A fixture whose tests run once on each back end; instantiate it with ON_EVERY_BACKEND.
class BackendTest : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (std::string_view(GetParam()) == "cuda") SKIP_WITHOUT_GPU();
  }
  static engine::Device device() { return engine::chooseDevice(GetParam()); }
};

}  // namespace isobar::tests

#define ON_EVERY_BACKEND(Fixture)                                                  \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::Values("serial", "openmp", "cuda"), \
                           [](const auto& test) { return std::string(test.param); })
