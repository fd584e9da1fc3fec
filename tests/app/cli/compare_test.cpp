#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

TEST_F(Cli, ALadderListsItsRungsAndKeepsThemInACapture) {
  const auto ladder = json("isobar ladder olam --nxp 4 --levels 12 --backend openmp -o l.isobar");
  std::vector<std::string> names;
  for (const auto& rung : ladder["rungs"]) {
    names.push_back(rung["name"]);
    EXPECT_GT(rung["time_us"], 0);
    EXPECT_EQ(rung["correct"], true);
  }
  EXPECT_THAT(names, testing::ElementsAre("serial", "openmp", "ordered-mesh", "fused", "fp32", "tuned"));
  EXPECT_EQ(ladder["skipped"].size(), 6);
  EXPECT_EQ(json("isobar stats l.isobar")["cut_off"], false);

  const auto single = json("isobar ladder olam --nxp 4 --levels 12 --precision fp32 --variant openmp")["rungs"];
  ASSERT_EQ(single.size(), 2);
  EXPECT_EQ(single[0]["is_reference"], false);
  EXPECT_GT(single[0]["error"], 0);

  const auto moist = json("isobar ladder olam --case moist-baroclinic-wave --nxp 4 --backend serial --variant fp32");
  ASSERT_EQ(moist["rungs"].size(), 1);
  EXPECT_EQ(moist["rungs"][0]["correct"], true);
  EXPECT_GT(moist["rungs"][0]["error"], 0);
}

TEST_F(Cli, AVariantBringsItsBackEndAndPrecisionAndRestartsInAnother) {
  const auto first = json(small + " --steps 3 --variant serial --checkpoint state");
  EXPECT_EQ(first["backend"], "serial");
  EXPECT_EQ(first["settings"]["precision"], "fp64");
  const auto second = json("isobar run olam --restart state --steps 3 --backend openmp");
  EXPECT_EQ(second["settings"]["variant"], "tuned");
  EXPECT_EQ(second["energy"], json(small + " --steps 6 --precision fp64 --backend openmp")["energy"]);

  expectOneSentence(small + " --variant fastest", 2, "no variant 'fastest'; choose one of serial, openmp");
  expectOneSentence(small + " --variant graph --backend serial", 2, "runs on the cuda back end, not on serial");
  expectOneSentence(small + " --case earth --variant fused", 2, "covers only dry, unforced air over flat ground");
  expectOneSentence("isobar ladder olam --nxp 4 --levels 3", 2, "levels must be");
  expectOneSentence("isobar ladder olam --lengths", 2, "no lengths to survey");
}

TEST_F(Cli, CompareTellsRoundingFromAnotherForecast) {
  const std::string run = small + " --days 2 --backend openmp --field temperature:500hPa --field surface_pressure";
  json(run + " --precision fp64 -o double.isobar");
  json(small + " --days 2 --field temperature:500hPa --variant serial -o serial.isobar");
  json(run + " -o single.isobar");
  json(run + " --dt 900 -o short.isobar");

  const auto same = json("isobar compare serial.isobar double.isobar");
  EXPECT_EQ(same["fields"][0]["verdict"], "identical");
  EXPECT_EQ(std::ranges::count(same["kernels"], "only_in_baseline", [](const auto& row) { return row["outcome"]; }), 5);
  EXPECT_GT(same["step"]["speedup"], 0);

  const auto rounded = json("isobar compare double.isobar single.isobar --backend serial -o difference.isobar");
  EXPECT_EQ(rounded["changed"], nlohmann::json{"precision fp64 → fp32"});
  ASSERT_EQ(rounded["fields"].size(), 2);
  EXPECT_EQ(rounded["fields"][0]["name"], "temperature:500hPa");
  for (const auto& field : rounded["fields"]) {
    EXPECT_EQ(field["verdict"], "same_weather");
    EXPECT_GT(field["twin"]["rms"], 0);
  }
  EXPECT_EQ(json("isobar stats difference.isobar")["frames"], 2 * rounded["fields"][0]["times"].size());

  EXPECT_EQ(json("isobar compare single.isobar short.isobar --twin")["fields"][0]["verdict"], "close");
  json(run + " --case held-suarez -o forced.isobar");
  EXPECT_EQ(json("isobar compare single.isobar forced.isobar --twin")["fields"][0]["verdict"], "different");
  EXPECT_EQ(json("isobar compare single.isobar short.isobar --no-twin")["fields"][0]["verdict"], "unknown");
}

TEST_F(Cli, CompareSaysWhatCannotBeCompared) {
  json(small + " --steps 2 -o a.isobar");
  json("isobar run olam --nxp 5 --levels 12 --steps 2 -o b.isobar");
  json(small + " --steps 2 --field vorticity:2 -o c.isobar");
  json("isobar run fft --size 64 --batch 4 -o f.isobar");
  const auto sizes = json("isobar compare a.isobar b.isobar");
  EXPECT_THAT(sizes["why_no_fields"], testing::HasSubstr("362 cells, and this run 252"));
  EXPECT_EQ(sizes["kernels"].size(), 9);
  EXPECT_THAT(json("isobar compare a.isobar c.isobar")["why_no_fields"], testing::HasSubstr("same variable and level"));
  json(small + " --steps 2 --dt 700 -o e.isobar");
  EXPECT_THAT(json("isobar compare a.isobar e.isobar")["why_no_fields"], testing::HasSubstr("after the start"));
  EXPECT_EQ(sizes["step"]["outcome"], "too_few");
  EXPECT_EQ(json("isobar compare f.isobar f.isobar")["kernels"][0]["outcome"], "tie");
  expectOneSentence("isobar compare a.isobar b.isobar -o d.isobar", 2, "362 cells");
  expectOneSentence("isobar compare a.isobar missing.isobar", 2, "missing.isobar");
  expectOneSentence("isobar compare a.isobar a.isobar -o b.isobar", 2, "--force");
}

}  // namespace
}  // namespace isobar::tests
