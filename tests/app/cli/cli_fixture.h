#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/programs.h"

namespace isobar::tests {

class Cli : public testing::Test {
 protected:
  nlohmann::json json(const std::string& command) {
    const Outcome outcome = runShell(folder, command + " --json");
    EXPECT_EQ(outcome.exitCode, 0) << outcome.errors;
    return nlohmann::json::parse(outcome.output);
  }

  void expectOneSentence(const std::string& command, int exitCode, const std::string& cause) {
    const Outcome outcome = runShell(folder, command);
    EXPECT_EQ(outcome.exitCode, exitCode) << command;
    EXPECT_EQ(outcome.output, "") << command;
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
  }

  ScratchFolder folder;
  const std::string small = "isobar run olam --nxp 6 --levels 12";
};

}  // namespace isobar::tests
