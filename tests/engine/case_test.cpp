#include <gtest/gtest.h>

#include "engine/core/error.h"
#include "engine/olam/olam.h"
#include "engine/olam/site.h"
#include "tests/support/backends.h"
#include "tests/support/model_run.h"
#include "tests/support/scratch.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;
using tests::throwsSaying;

class Cases : public tests::BackendTest {};
ON_EVERY_BACKEND(Cases);

TEST_P(Cases, EachRunsAndEveryFieldIsFiniteAboveTheGround) {
  for (const std::string& name : builtInCaseNames()) {
    ModelRun<float> run(device(), {loadCase(name), 8});
    EXPECT_LT(run.steps(10).metric("mass_drift"), 1e-7) << name;
    for (int field = 0; field < std::ssize(run.facts().fields); ++field) {
      const std::vector<float> top = run.model->sample(field, static_cast<int>(run.facts().levelCount(field)) - 1);
      EXPECT_TRUE(std::ranges::all_of(top, [](float value) { return std::isfinite(value); }))
          << name << " " << run.facts().fields[field].name;
    }
  }
}

double valueAt(const std::string& name, Quantity quantity, double latitude, double longitude, double height = 0) {
  const Case setup = loadCase(name);
  Site site(setup);
  site.moveTo(pointAt(latitude, longitude));
  return site(quantity, height);
}

TEST(CaseFiles, HaveTheirPublishedValues) {
  EXPECT_NEAR(valueAt("steady-jet", kEastwardWind, 45, 0, 5000), 20.7447, 1e-4);
  EXPECT_NEAR(valueAt("steady-jet", kAirTemperature, 45, 0, 5000), 253.1689, 1e-4);
  EXPECT_NEAR(valueAt("baroclinic-wave", kEastwardWind, 40, 20) - valueAt("steady-jet", kEastwardWind, 40, 20), 1,
              1e-12);
  EXPECT_NEAR(valueAt("williamson-2", kWaterSurface, 90, 0), 1092.83, 0.01);
  EXPECT_NEAR(valueAt("williamson-2", kWaterSurface, 0, 0), 2998.12, 0.01);
  EXPECT_NEAR(valueAt("williamson-5", kGround, 30, 270), 2000, 1e-6);
  EXPECT_NEAR(valueAt("resting-mountain", kGround, 0, 270), 2000, 1e-6);
  EXPECT_NEAR(valueAt("galewsky", kEastwardWind, 45, 0), 80, 1e-9);

  ModelRun<double> jet(chooseDevice("serial"), {loadCase("galewsky"), 8});
  EXPECT_NEAR(jet.metric("min_depth"), 9071.208, 0.002);
  EXPECT_NEAR(jet.metric("mass") / (1000 * 4 * std::numbers::pi * 6.37122e6 * 6.37122e6), 10000, 30);
}

TEST(CaseFiles, AMistakeNamesItsLineAndKey) {
  const auto running = [](const std::string& text) {
    return [text] { ModelRun<float>(chooseDevice("serial"), {parseCase(text, "my.toml"), 4}); };
  };
  const std::string air = "[initial]\ntemperature = 280\n";
  for (const auto& [text, sentence] : std::vector<std::pair<std::string, std::string>>{
           {air + "wnid = 3", "my.toml, line 3, wnid: there is no such key here; 'wind' may be meant"},
           {air + "wind = '20 * cos(latitude)'", "line 3, wind: '20 * cos(latitude)' uses 'latitude'"},
           {air + "wind = 'sqrt(lat)'", "it is not a number, and it must be from -1000 to 1000 m/s"},
           {"[initial]\ntemperature = '300 - 0.0098 * z'", "line 2, temperature: at 35.0° N"},
           {air + "[run]\nlevels = 12.5", "line 4, levels: it must be a whole number"},
           {air + "[run]\nshow = 'rain'", "line 4, show: this case's fields are temperature"},
           {air + "[tracers]\npressure = 1", "line 4, pressure: the model has a variable of that name"},
           {air + "[terrain]\nheight = 30000", "may reach only half the lid's 44000 m"},
           {air + "[define]\nz = 1", "line 4, z: that name already has a meaning"},
           {"[initial]\nsurface = 100\n[terrain]\nheight = 200",
            "line 2, surface: the surface is not above the ground"},
           {"[run]\nnxp = 4", "the key 'initial' is missing"},
           {"format = 2\n" + air, "has format version 2"}}) {
    EXPECT_THAT(running(text), throwsSaying<InputError>(sentence));
  }
}

TEST(CaseFiles, ARunsOwnSettingsMakeItAgainWithoutTheFile) {
  const WorkloadType type = workloadType();
  const tests::ScratchFolder folder;
  const std::string path = folder / "mine.toml";
  std::ofstream(path) << "\xef\xbb\xbf[run]\r\nnxp = 5\r\n[initial]\r\nsurface = '1000 + 10 * sin(lon)'\r\n";
  const auto first = Executor::create(chooseDevice("serial")), second = Executor::create(chooseDevice("serial"));
  const auto run = type.create(*first, Settings(type.parameters, {{"case", path}, {"refine", " 10, 20, 3000, 1; "}}));
  std::filesystem::remove(path);
  EXPECT_EQ(run->facts().settings.at("case"), "mine.toml");
  const auto again = type.create(*second, Settings(type.parameters, run->facts().settings));
  EXPECT_GT(again->facts().mesh->cells(), 252);
  EXPECT_EQ(again->facts().title, "mine, NXP 5 refined, shallow water, fp32");
  EXPECT_EQ(again->sample(0, 0), run->sample(0, 0));
}

TEST(CaseFiles, ABadRegionIsRefusedWithItsCause) {
  const auto parsing = [](const char* text) { return [text] { parseRegions(text, Planet()); }; };
  EXPECT_THAT(parsing("50,130"), throwsSaying<InputError>("LAT,LON,RADIUS_KM,HALVINGS"));
  EXPECT_THAT(parsing("130,50,1000,1"), throwsSaying<InputError>("the latitude must be a number from -90 to 90"));
  EXPECT_THAT(parsing("50,130,1000,4"), throwsSaying<InputError>("the halvings must be a whole number from 1 to 3"));
}

}  // namespace
}  // namespace isobar::engine::olam
