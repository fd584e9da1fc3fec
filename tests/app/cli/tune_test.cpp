#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

TEST_F(Cli, TunesTheModelAndExports) {
  const auto result =
      json("isobar tune olam --nxp 4 --levels 12 --budget 1 --export t.csv --export t.json --export t.h -o t.isobar");
  EXPECT_EQ(result["best"].size(), 9);
  EXPECT_GE(result["speedup"], 1);
  EXPECT_GT(result["seconds"], 0);
  for (const auto& trial : result["trials"]) EXPECT_NE(trial["outcome"], "wrong") << trial;
  EXPECT_EQ(std::ranges::count(readFile(folder / "t.csv"), '\n'), result["trials"].size() + 1);
  EXPECT_EQ(nlohmann::json::parse(readFile(folder / "t.json"))["results"].size(), result["trials"].size());
  EXPECT_THAT(readFile(folder / "t.h"), testing::HasSubstr("namespace tuned::columnSolve {"));
  EXPECT_EQ(json("isobar stats t.isobar")["cut_off"], false);

  const std::string run = "isobar run olam --nxp 4 --levels 12 --steps 1";
  EXPECT_EQ(json(run).contains("tuned"), result["stored"]);
  EXPECT_FALSE(json(run + " --untuned").contains("tuned"));
  json("isobar tune olam --nxp 4 --levels 12 --forget");
  EXPECT_FALSE(json(run).contains("tuned"));
}

TEST_F(Cli, BadTuningRequestsGetOneSentence) {
  expectOneSentence("isobar tune olam --nxp 4 --kernel wind", 2, "no kernel 'wind'");
  expectOneSentence("isobar tune olam --nxp 4 --sweep x", 2, "A sweep is of one kernel");
  expectOneSentence("isobar tune fft --batch 2 --sweep z", 2, "has no axis 'z'");
  expectOneSentence("isobar tune olam --export t.xlsx", 2, "must end in .csv");
  expectOneSentence("isobar tune custom missing.toml", 2, "missing.toml cannot be read");
  expectOneSentence(small + " --block winds=64,speed=11", 2, "no knob 'speed'");
}

}  // namespace
}  // namespace isobar::tests
