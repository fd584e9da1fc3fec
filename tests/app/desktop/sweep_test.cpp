#include <QAction>
#include <QPushButton>
#include <QTreeWidget>

#include "tests/app/desktop/window_fixture.h"
#include "views/sweep/sweep_chart.h"

namespace isobar::tests {
namespace {

TEST_F(Window, ASweepStreamsInAndAClickAppliesAPoint) {
  runFor(1);
  const QImage before = globe();
  openTab("Sweep");
  clickKernel("winds");
  QTest::mouseClick(find("sweep"), Qt::LeftButton);
  AWAIT(label("verdict").startsWith("winds: "));
  snap("sweep-cpu");
  auto* chart = find<views::SweepChart>("sweepChart");
  QTest::mouseClick(chart, Qt::LeftButton, {}, chart->positionOf(profiler::toWire({16, 1})));
  AWAIT(cell("winds", "Tile") == "16");
  EXPECT_EQ(globe(), before);

  useFileDialog(Qt::Key_E, folder / "trials");
  EXPECT_EQ(std::ranges::count(readFile(folder / "trials.csv"), '\n'), 16);
  useFileDialog(Qt::Key_S, folder / "a.isobar");
  AWAIT(exists(folder / "a.isobar"));
  useFileDialog(Qt::Key_O, folder / "a.isobar");
  AWAIT(label("provenance").startsWith("Recorded") && !find("sweep")->isEnabled());
  clickKernel("winds");
  EXPECT_FALSE(chart->positionOf(profiler::toWire({4, 1})).isNull());
}

TEST_F(Window, TuneAllCanBeStoppedAndEndsWithAVerdictThatMatchesTheShapes) {
  runFor(1);
  openTab("Sweep");
  QTest::mouseClick(find("tuneAll"), Qt::LeftButton);
  QTest::mouseClick(find("sweep"), Qt::LeftButton);
  AWAIT(label("verdict").contains("interrupted") && find("tuneAll")->isEnabled());
  QTest::mouseClick(find("tuneAll"), Qt::LeftButton);
  AWAIT(label("verdict").startsWith("A step takes"));
  const auto isTuned = [this] {
    return std::ranges::any_of(window->model().recording().kernels(),
                               [this](const auto& kernel) { return cell(kernel.name().c_str(), "Tile") != "256"; });
  };
  EXPECT_EQ(isTuned(), !label("verdict").contains("tie"));
  find<QAction>("forgetTuning")->trigger();
  AWAIT(!isTuned());
}

TEST_F(Window, OnAGpuEachTabExplainsTheKernel) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU.";
  runFor(1, "cuda", 66);
  openTab("Sweep");
  QTest::mouseClick(find("sweep"), Qt::LeftButton);
  AWAIT(label("verdict").startsWith("columnSolve: "));
  snap("sweep");
  choose("sweepDown", "by max_registers");
  QTest::mouseClick(find("sweep"), Qt::LeftButton);
  AWAIT(label("verdict").startsWith("Working"));
  AWAIT(label("verdict").startsWith("columnSolve: "));
  auto* chart = find<views::SweepChart>("sweepChart");
  QTest::mouseClick(chart, Qt::LeftButton, {},
                    chart->positionOf(profiler::toWire(engine::parseShape("64,max_registers=96"))));
  AWAIT(cell("columnSolve", "Block") == "64+" && label("kernelLaunch").contains("96 registers")
        && label("kernelTime").contains("default"));
  snap("heat-map");

  openTab("SM map");
  AWAIT(label("blockMapSummary").contains("2723 blocks in"));
  snap("sm-map");
  openTab("Roofline");
  if (!window->model().recording().findings().whyNoCounters().empty()) GTEST_SKIP() << "Counters are denied.";
  AWAIT(find<QTreeWidget>("counterFigures")->topLevelItemCount() > 7 && pointsPlotted("roofline", 0) == 1);
  clickButton("sample");
  AWAIT(!find<QAction>("follow")->isChecked());
  snap("roofline");

  type("boxX", "40");
  AWAIT(cell("columnSolve", "Block") == "40+");
  openTab("Advice");
  AWAIT(window->findChild<QPushButton*>("partial_warpsTry") && label("adviceSummary").endsWith("first."));
  const auto onPage = [this](const char* name) { return window->findChildren<QWidget*>(name).back(); };
  QTest::mouseClick(onPage("partial_warpsTry"), Qt::LeftButton);
  AWAIT(onPage("partial_warps")->property("text").toString().contains("Tried: ")
        && onPage("partial_warpsTry")->isEnabled());
  snap("advice");
  QTest::mouseClick(onPage("partial_warpsTry"), Qt::LeftButton);
  AWAIT(cell("columnSolve", "Block") == "32+");
}

}  // namespace
}  // namespace isobar::tests
