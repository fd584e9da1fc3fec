// History and checkpoints of the model, read back.

#include "engine/fields/checkpoint.h"
#include "engine/fields/history.h"
#include "engine/olam/olam.h"
#include "tests/engine/fields/made_files.h"

namespace isobar::engine::fields {
namespace {

/// Two arrays of five items, with three levels and any padding.
class Padded final : public Workload {
 public:
  explicit Padded(std::size_t stride) : values(10 * stride) {
    facts_.stateArrays = {{"a", 0, 5, 3, stride, Elements::Float64},
                          {"b", 40 * stride, 5, 3, stride, Elements::Float64}};
  }
  const WorkloadFacts& facts() const override { return facts_; }
  std::span<std::byte> state() override { return std::as_writable_bytes(std::span(values)); }
  void step(std::int64_t) override {}
  void check() override {}
  std::vector<Output> outputs() override { return {}; }
  std::vector<Metric> metrics() override { return {}; }
  std::vector<float> sample(int, int) override { return {}; }

  std::vector<double> values;

 private:
  WorkloadFacts facts_;
};

class ModelOutput : public FieldFilesTest {
 protected:
  std::unique_ptr<Workload> model(const Settings::Values& settings) {
    const WorkloadType type = olam::workloadType();
    return type.create(*executors.emplace_back(Executor::create(chooseDevice("serial"))),
                       Settings(type.parameters, settings));
  }

  std::vector<std::unique_ptr<Executor>> executors;
};

TEST_F(ModelOutput, AHistoryHoldsEveryValueInItsPlace) {
  const auto workload = model({{"nxp", "4"}, {"levels", "11"}});
  const WorkloadFacts& facts = workload->facts();
  std::vector<int> all(facts.fields.size());
  std::iota(all.begin(), all.end(), 0);
  History history(folder / "a.nc", Overwrite::Refuse, *workload, all);
  history.take(0);
  workload->step(1);
  history.take(90061);
  history.finish();

  const auto source = openFields({{folder / "a.nc"}});
  const Contents& contents = source->contents();
  EXPECT_THAT(timeLabels(contents.times), testing::ElementsAre("2000-01-01 00:00:00", "2000-01-02 01:01:01"));
  EXPECT_EQ(contents.grid->polygons.cellCorners, facts.mesh->cellCorners);
  EXPECT_THAT(contents.grid->polygons.corners, testing::Pointwise(testing::DoubleNear(1e-14), facts.mesh->corners));
  EXPECT_THAT(contents.grid->polygons.centres, testing::Pointwise(testing::DoubleNear(1e-14), facts.mesh->centres));
  EXPECT_EQ(contents.grid->planetRadius, facts.planetRadius);
  ASSERT_EQ(contents.fields.size(), all.size());
  for (const int number : all) {
    const FieldInfo& field = facts.fields[number];
    const int found = fieldNamed(*source, field.name);
    EXPECT_EQ(contents.fields[found].isConstant, field.isConstant);
    EXPECT_EQ(contents.fields[found].levels, field.hasLevels ? facts.levelHeights : std::vector<double>());
    const std::vector<double> values = source->read({found, 1, 0, facts.levelCount(number)});
    EXPECT_THAT(values, testing::Pointwise(testing::NanSensitiveDoubleEq(), workload->sampleVolume(number)))
        << field.name;
  }
}

TEST_F(ModelOutput, ACheckpointIsTakenUpWhateverThePadding) {
  const auto executor = Executor::create(chooseDevice("serial"));
  Padded wide(8);
  Padded narrow(4);
  std::ranges::fill(narrow.values, -1);  // The padding is the workload's own, and stays.
  std::vector<double> expected = narrow.values;
  for (int value = 0; value < 30; ++value)
    wide.values[value / 3 * 8 + value % 3] = expected[value / 3 * 4 + value % 3] = 1 / (value + 3.0);
  writeCheckpoint(folder / "a", Overwrite::Refuse, {"padded", {{"text", "two\nlines"}}, 7, 9}, wide, *executor);
  restoreCheckpoint(folder / "a", narrow, *executor);
  EXPECT_EQ(narrow.values, expected);
  EXPECT_EQ(readCheckpointInfo(folder / "a").settings.at("text"), "two\nlines");

  std::string bytes = tests::readFile(folder / "a");
  bytes[bytes.size() - 30] ^= 1;
  tests::writeFile(folder / "a", bytes);
  EXPECT_THAT([&] { restoreCheckpoint(folder / "a", narrow, *executor); },
              tests::throwsSaying<InputError>("b fails its checksum"));
  bytes[bytes.find("lines")] ^= 1;
  tests::writeFile(folder / "a", bytes);
  EXPECT_THAT([&] { readCheckpointInfo(folder / "a"); }, tests::throwsSaying<InputError>("is damaged"));
}

TEST_F(ModelOutput, ACheckpointOfAnotherModelIsRefused) {
  const auto saved = model({{"nxp", "3"}, {"levels", "11"}});
  writeCheckpoint(folder / "a", Overwrite::Refuse, {"olam"}, *saved, *executors.front());
  const auto refused = [&](const Settings::Values& settings, const std::string& cause) {
    const auto other = model(settings);
    EXPECT_THAT([&] { restoreCheckpoint(folder / "a", *other, *executors.back()); },
                tests::throwsSaying<InputError>(cause));
  };
  refused({{"nxp", "4"}, {"levels", "11"}}, "a mesh of 162 cells, and it has 92");
  refused({{"nxp", "3"}, {"levels", "12"}}, "92 by 12 values");
}

}  // namespace
}  // namespace isobar::engine::fields
