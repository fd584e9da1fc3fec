// What a released version stored still opens, and what a later one stores is refused by name.

#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

class Stored : public Cli {
 protected:
  Stored() { copy(storedFolder(), folder.path(), std::filesystem::copy_options::recursive); }
};

TEST_F(Stored, ACheckpointRestarts) {
  const nlohmann::json saved = json("isobar run olam --restart checkpoint.nc --steps 0");
  EXPECT_EQ(saved["days"], 0.25);
  EXPECT_NEAR(saved["max_w"], 0.0129407, 1e-6);
  EXPECT_NEAR(saved["min_surface_pressure_hpa"], 990.947, 0.01);
  EXPECT_EQ(json("isobar run olam --restart checkpoint.nc --steps 2")["last_step"], 14);
}

TEST_F(Stored, AProgramsTraceOpensWhole) {
  const nlohmann::json summary = json("isobar stats traced-program.isobar");
  EXPECT_EQ(summary["kernels"], 3005);
  EXPECT_EQ(summary["copies"], 1);
  EXPECT_EQ(summary["top"][0]["name"], "graphStep(int*)");
  EXPECT_EQ(summary["cut_off"], false);
}

TEST_F(Stored, AnExperimentRunsItsCase) {
  const nlohmann::json run = json("isobar run experiment.toml --backend serial --trace");
  EXPECT_EQ(run["steps"], 3);
  EXPECT_EQ(run["cells"], 162);
  EXPECT_EQ(run["levels"], 12);
  EXPECT_EQ(run["settings"]["precision"], "fp64");
  EXPECT_THAT(run["top"].dump(), testing::HasSubstr("microphysics"));
}

TEST_F(Stored, ANewerFormatIsRefusedByName) {
  std::string capture = readFile(folder / "gpu-run.isobar");
  capture[6] = 2;
  writeFile(folder / "new.isobar", capture);
  expectOneSentence("isobar stats new.isobar", 2, "new.isobar has format version 2, and this Isobar reads 1");

  writeFile(folder / "new.toml", "workload = 'new'\nnovelty = true\nformat = 2\n");
  for (const std::string command : {"run new.toml", "run olam --case new.toml", "run custom new.toml"})
    expectOneSentence("isobar " + command, 2, "new.toml has format version 2, and this Isobar reads 1");
}

}  // namespace
}  // namespace isobar::tests
