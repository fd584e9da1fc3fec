#include <QPushButton>
#include <QSpinBox>

#include "profiler/trace/rank_totals.h"
#include "tests/app/desktop/window_fixture.h"
#include "views/style/theme.h"

namespace isobar::tests {
namespace {

TEST_F(Window, RanksHaveLanesTrafficAndPartitions) {
  runFor(1);
  const auto frameOf = [&](std::int64_t step) {
    const auto frame = window->model().recording().frames().nearest(window->model().slice(), step);
    return frame && frame->step() == step ? frame->SerializeAsString() : "";
  };
  const auto recording = [&]() -> const profiler::Recording& { return window->model().recording(); };
  const std::int64_t last = recording().status().step();
  window->model().pickStep(3);
  AWAIT(!frameOf(3).empty());
  const std::array alone{frameOf(3), frameOf(last)};

  find<QSpinBox>("ranks")->setValue(3);
  AWAIT(recording().run().ranks() == 3 && recording().status().state() == wire::Status::FINISHED
        && !frameOf(last).empty());
  EXPECT_TRUE(window->model().provenance().contains("3 ranks"));
  EXPECT_TRUE(frameOf(last) == alone[1]);
  EXPECT_EQ(profiler::RankTotals(recording().totals()).sent.size(), 6);
  AWAIT(!markInTimeline(views::kWaitingColour).isNull());
  window->model().pickStep(3);
  AWAIT(frameOf(3) == alone[0]);

  wire::Shape tile;
  tile.set_x(16);
  tile.set_y(1);
  window->model().selectKernel("columnSolve");
  window->model().requestShape(tile);
  AWAIT(recording().launches("columnSolve", tile).count >= 9);  // Three stages on each rank.

  openTab("Ranks");
  QTest::mouseClick(find<QPushButton>("rank"), Qt::LeftButton);
  AWAIT(recording().frames().nearest(window->model().slice(), 3)
        && recording().run().fields(window->model().slice().field).name() == "rank");
  const auto partition = recording().frames().nearest(window->model().slice(), 3);
  for (const float rank : {0, 1, 2}) EXPECT_NEAR(std::ranges::count(partition->values(), rank), 214, 3);
  snap("ranks");

  choose("precision", "fp64");
  AWAIT(recording().run().taken_over_at() == last && recording().run().ranks() == 3);
  choose("workload", "fft");
  AWAIT(recording().run().workload() == "fft" && recording().status().step() > 0);
}

TEST_F(Window, MeasurePlotsTheScaling) {
  runFor(1);
  openTab("Scaling");
  QTest::mouseClick(find<QPushButton>("measureScaling"), Qt::LeftButton);
  AWAIT(find<QPushButton>("measureScaling")->text() == "Measure");
  if (label("measureScalingState").contains("only one core")) GTEST_SKIP() << "There is one core.";
  AWAIT(window->model().recording().findings().curves().size() == 4 && pointsPlotted("efficiencyPlot", 4) >= 2);
  snap("scaling");
}

TEST_F(Window, OnAGpuTheLinkIsMeasuredAndCopiesOverlap) {
  runFor(1);
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU.";
  wire::Start start;
  start.set_workload("transfer");
  window->controller().start(start, {.steps = 40});
  const auto recording = [&]() -> const profiler::Recording& { return window->model().recording(); };
  AWAIT(recording().run().workload() == "transfer" && recording().status().state() == wire::Status::FINISHED);
  const auto busyNs = [&](wire::EventType::Kind kind) {
    return recording().totals().ofKind(kind).totalNs / recording().totals().steps();
  };
  const profiler::TimeSpan step = recording().latestWork().value();
  EXPECT_GT(busyNs(wire::EventType::COPY) + busyNs(wire::EventType::KERNEL), step.endNs - step.startNs);
  QTest::mouseClick(find<QPushButton>("measureLink"), Qt::LeftButton);
  AWAIT(find<QPushButton>("measureLink")->text() == "Measure");
  AWAIT(pointsPlotted("transferPlot", 9) == 13 && label("roundTrips").contains("queue"));
  snap("link");
}

}  // namespace
}  // namespace isobar::tests
