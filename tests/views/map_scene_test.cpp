// What the map asks for and what it chooses to show, with the test in the worker's place.

#include <QCoreApplication>
#include <random>

#include "engine/core/error.h"
#include "tests/support/scratch.h"
#include "tests/support/wire_meshes.h"
#include "views/field/export/video.h"

namespace isobar::views {
namespace {

using testing::ElementsAre;

TEST(ColourScale, CoversItsValuesAndCentresASignedField) {
  std::mt19937 random(2);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  wire::FieldInfo field;
  for (int trial = 0; trial < 2000; ++trial) {
    field.set_is_signed(trial % 2 == 0);
    const double size = std::pow(10, between(-12, 12));
    const double least = size * between(-3, 3);
    const double most = least + size * between(0.01, 3);
    const ColourScale scale = ColourScale::covering(field, {least, most});
    const double band = (scale.high - scale.low) / scale.bands;
    ASSERT_TRUE(scale.low <= least + band / 4 && scale.high >= most - band / 4 && scale.bands <= 26) << trial;
    if (!field.is_signed()) continue;
    ASSERT_EQ(scale.low, -scale.high);
    ASSERT_EQ(scale.colourOfBand(scale.bands / 2), QColor(0xf4f3f1));
  }
  // Limits that the user sets unevenly leave zero white.
  field.set_is_signed(true);
  EXPECT_EQ(ColourScale::between(field, -5, 45).colourOfBand(2), QColor(0xf4f3f1));
}

TEST(ColourScale, WidensRarelyAndNeverNarrows) {
  wire::FieldInfo field;
  for (const bool isSigned : {false, true}) {
    field.set_is_signed(isSigned);
    ColourScale scale = ColourScale::covering(field, {0, 10});
    int changes = 0;
    for (int frame = 0; frame <= 900; ++frame) {
      const double most = 10 + 0.1 * frame;
      const ColourScale next = scale.widenedFor(field, {0, most});
      ASSERT_TRUE(next.low <= scale.low && next.high >= scale.high && next.high > 0.88 * most);
      changes += std::exchange(scale, next) == next ? 0 : 1;
    }
    EXPECT_LE(changes, isSigned ? 5 : 8);  // While the values grew tenfold.
    EXPECT_EQ(scale.low, isSigned ? -scale.high : 0);
  }
}

TEST(ViewOptions, GoToTextAndBackAndRefuseNonsense) {
  const ViewState state{{"variable", "a b"}, {"level", "500hPa"},  {"projection", "south"},
                        {"zoom", "2.5"},     {"arrows", "on"},     {"coastlines", "off"},
                        {"low", "-1e-05"},   {"palette", "blues"}, {"iso-value", "300"}};
  EXPECT_EQ(ViewOptions::from(state).state(), state);
  EXPECT_TRUE(ViewOptions().state().isEmpty());
  const auto reading = [](const ViewState& bad) { return [bad] { ViewOptions::from(bad); }; };
  using engine::InputError;
  EXPECT_THAT(reading({{"colour", "red"}}), tests::throwsSaying<InputError>("no setting 'colour'; it has variable"));
  EXPECT_THAT(reading({{"zoom", "nan"}}), tests::throwsSaying<InputError>("zoom must be a number from"));
  EXPECT_THAT(reading({{"level", "0"}}), tests::throwsSaying<InputError>("number from 1"));
  EXPECT_THAT(reading({{"projection", "mercator"}}), tests::throwsSaying<InputError>("one of globe, flat"));
  EXPECT_THAT(reading({{"low", "2"}, {"high", "2"}}), tests::throwsSaying<InputError>("low must be below"));
}

TEST(Levels, AreFoundByNumberPressureOrHeightAndNamedWithUnits) {
  const std::array heights{50.0, 400.0, 1500.0};
  const std::array pressures{850.0, 500.0};
  const profiler::Levels model{heights, "m", pressures};
  for (int level = 0; level < model.slices(); ++level) EXPECT_EQ(findLevel(model, levelKey(model, level)), level);
  EXPECT_EQ(findLevel(model, "1200m"), 2);
  EXPECT_EQ(findLevel(model, "501hPa"), std::nullopt);
  EXPECT_EQ(findLevel(model, "4"), std::nullopt);
  EXPECT_EQ(levelLabel(model, 2), "Level 3, 1.5 km");
  EXPECT_EQ(levelLabel(model, 4), "500 hPa");
  const std::array pascals{85000.0, 50000.0};
  EXPECT_EQ(levelLabel({pascals, "Pa"}, 1), "50000 Pa");
  EXPECT_EQ(findLevel({pascals, "Pa"}, "50000Pa"), 1);
}

class Feed : public testing::Test {
 protected:
  enum Field { kHeat, kPressure, kEastward, kNorthward };
  static constexpr int kCells = 92;

  void SetUp() override {
    QObject::connect(&model, &RunModel::commandIssued,
                     [this](const wire::Command& command) { commands.push_back(command); });
    wire::Record record;
    wire::RunInfo& run = *record.mutable_run();
    run.set_step_seconds(3600);
    run.set_planet_radius(6.371e6);
    for (const double height : {100, 1000, 5000}) run.add_level_heights(height);
    for (const char* name : {"heat", "pressure", "eastward_wind", "northward_wind"}) {
      wire::FieldInfo& field = *run.add_fields();
      field.set_name(name);
      field.set_label(name);
      field.set_standard_name(name);
      field.set_has_levels(run.fields_size() != 2);
    }
    model.applyLive(wire::Record(record));
    *record.mutable_mesh() = tests::hexagons(3);
    model.applyLive(std::move(record));
  }

  /// Each value is the step, plus a thousandth of the cell's number.
  void send(int field, int step, int level = 0) {
    wire::Record record;
    record.mutable_frame()->set_field(field);
    record.mutable_frame()->set_level(level);
    record.mutable_frame()->set_step(step);
    for (int cell = 0; cell < kCells; ++cell) record.mutable_frame()->add_values(step + 0.001F * cell);
    model.applyLive(std::move(record));
    feed.update();
  }

  void answer(int step, const std::vector<float>& levels) {
    wire::Record record;
    wire::Answer& given = *record.mutable_answer();
    *given.mutable_query() = std::find_if(commands.rbegin(), commands.rend(), [](const auto& command) {
                               return command.has_query();
                             })->query();
    for (const float value : levels) given.mutable_values()->Resize(given.values_size() + kCells, value);
    given.set_progress(1);
    given.set_samples(5);
    given.set_last_step(step);
    model.applyLive(std::move(record));
  }

  void settle() {
    while (!feed.isSettled()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }

  int argc = 1;
  std::array<char*, 2> argv{program_invocation_name, nullptr};
  QCoreApplication application{argc, argv.data()};
  RunModel model;
  ViewOptions options;
  SceneFeed feed{model, options};
  const Scene& scene = feed.scene();
  std::vector<wire::Command> commands;
};

TEST_F(Feed, ALiveSceneWaitsUntilEveryLayerOfAStepHasCome) {
  options = ViewOptions::from({{"contours", "pressure"}, {"arrows", "on"}, {"wind-level", "2"}});
  feed.update();
  ASSERT_EQ(commands.back().watch().slices_size(), 4);
  EXPECT_EQ(commands.back().watch().slices(2).level(), 1);
  for (const int step : {0, 1}) {
    for (const int field : {kHeat, kPressure, kEastward}) {
      send(field, step, field == kEastward ? 1 : 0);
      EXPECT_FALSE(feed.isSettled());
      EXPECT_EQ(scene.step, 0);
    }
    send(kNorthward, step, 1);
    EXPECT_TRUE(feed.isSettled());
    for (const Layer& layer : {scene.colours, scene.contours, scene.eastward, scene.northward})
      EXPECT_EQ(layer.values[0], step);
  }
  EXPECT_EQ(scene.moment, "Day 0, 01:00");
}

TEST_F(Feed, ARecordingDrawsNoOverlayOfAnotherStepAndSaysWhatItLacks) {
  for (const int step : {0, 1}) send(kHeat, step);
  send(kPressure, 0);
  model.markStopped();
  options = ViewOptions::from({{"contours", "pressure"}, {"arrows", "on"}, {"terrain", "on"}, {"isosurface", "fog"}});
  model.pickStep(1);
  feed.update();
  EXPECT_TRUE(feed.isSettled() && scene.colours && !scene.contours);
  EXPECT_THAT(feed.unmet(),
              ElementsAre("The winds were not recorded.", "There is no surface altitude.",
                          "There is no variable 'fog'.", "Some of the overlays were not recorded at this time."));
  model.pickStep(0);
  feed.update();
  EXPECT_TRUE(scene.contours);
  EXPECT_THAT(videoSteps(model, 10), ElementsAre(0, 1));
}

TEST_F(Feed, TheColoursWaitForTheirIsosurfaceAndOnlyTheLatestValueCounts) {
  options.isosurface = "heat";
  send(kHeat, 0);
  answer(0, {0, 10, 20});
  for (const double value : {3, 4, 15}) {
    options.isoValue = value;
    feed.update();
  }
  settle();
  EXPECT_EQ(scene.isoValue, 15);
  EXPECT_NEAR((norm(widened(scene.isosurface->vertices.at(0).point)) - 1) / Isosurface::kDepth, 3000.0 / 5000, 1e-4);
  EXPECT_DOUBLE_EQ(scene.lift, scene.exaggeration * 5000 / 6.371e6);

  send(kHeat, 1);
  EXPECT_EQ(scene.step, 0);
  answer(1, {0, 1, 2});
  settle();
  EXPECT_EQ(scene.step, 1);
  EXPECT_THAT(scene.warnings, ElementsAre("Nowhere has the isosurface's value."));
  options.isosurface.clear();
  feed.update();
  EXPECT_EQ(commands.back().query().kind(), wire::Query::NONE);
}

TEST_F(Feed, AMeanTakesThePlaceOfTheStepAndSaysWhatItSpans) {
  send(kHeat, 40);
  options = ViewOptions::from({{"mean", "on"}, {"mean-skip", "25"}});
  feed.update();
  EXPECT_FALSE(feed.isSettled() || scene.isMean);
  EXPECT_EQ(commands.back().query().first_step(), 10);
  answer(40, {25});
  EXPECT_TRUE(feed.isSettled() && scene.isMean);
  EXPECT_EQ(scene.colours.values[3], 25);
  EXPECT_TRUE(scene.legend.front().startsWith("Mean of 5 times"));
}

TEST_F(Feed, AVideoIsEvenlyPacedAndNoLongerThanAsked) {
  send(kHeat, 97);
  for (int most = 2; most < 120; ++most) {
    const std::vector<std::int64_t> steps = videoSteps(model, most);
    ASSERT_TRUE(std::ssize(steps) <= most && 2 * std::ssize(steps) >= std::min(most, 98)) << most;
    ASSERT_EQ(steps.back(), steps[1] * (std::ssize(steps) - 1));
  }
}

}  // namespace
}  // namespace isobar::views
