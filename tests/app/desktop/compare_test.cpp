#include <QAction>
#include <QPushButton>
#include <QTreeWidget>

#include "tests/app/desktop/window_fixture.h"
#include "views/field/globe.h"

namespace isobar::tests {
namespace {

TEST_F(Window, TheLadderIsClimbedAndARungTakesOverTheRun) {
  runFor(1, hasGpu() ? "cuda" : "openmp");
  openTab("Ladder");
  QTest::mouseClick(find("climb"), Qt::LeftButton);
  auto* ladder = find<QTreeWidget>("ladder");
  AWAIT(ladder->topLevelItemCount() == 12 && label("ladderSummary").contains("NXP 8, 16 levels. Measured on"));
  EXPECT_EQ(ladder->topLevelItem(0)->text(5), "reference");
  EXPECT_TRUE(ladder->topLevelItem(11)->text(5).startsWith("ok"));
  EXPECT_EQ(ladder->topLevelItem(2)->text(5) == "skipped", !hasGpu());

  ladder->setCurrentItem(ladder->topLevelItem(0));
  QTest::mouseClick(find("useRung"), Qt::LeftButton);
  AWAIT(cell("tridiagonal", "Time").contains('s') && label("moment") == "Day 1, 00:00");
  EXPECT_EQ(find<QComboBox>("precision")->currentText(), "fp64");
  EXPECT_EQ(find<QComboBox>("device")->currentText(), "CPU, serial");
  EXPECT_EQ(find<QAction>("run")->text(), "Run");
  EXPECT_EQ(window->model().recording().totals().steps(), 0);
  EXPECT_EQ(ladder->topLevelItemCount(), 12);
  ladder->setCurrentItem(ladder->topLevelItem(6));
  snap("ladder");

  choose("variant", "tuned");
  AWAIT(cell("columnSolve", "Time").contains('s') && label("moment") == "Day 1, 00:00");
  EXPECT_NE(find<QComboBox>("device")->currentText(), "CPU, serial");
  useFileDialog(Qt::Key_S, folder / "a.isobar");
  AWAIT(exists(folder / "a.isobar"));
  reopen();
  useFileDialog(Qt::Key_O, folder / "a.isobar");
  AWAIT(find<QTreeWidget>("ladder")->topLevelItemCount() == 12);
}

TEST_F(Window, APinnedRunIsComparedInTimeAndInWeather) {
  runFor(3, hasGpu() ? "cuda" : "openmp");
  openTab("Compare");
  QTest::mouseClick(find("pinBaseline"), Qt::LeftButton);
  AWAIT(label("compareVerdict").contains("pinned run itself")
        && find<QTreeWidget>("compareTimes")->topLevelItemCount() == 10);
  EXPECT_EQ(find<QTreeWidget>("compareTimes")->topLevelItem(0)->text(3), "tie");

  choose("precision", "fp64");
  AWAIT(label("compareSummary").endsWith("precision fp32 → fp64."));
  QTest::keyClick(window.get(), Qt::Key_N, Qt::ControlModifier);
  AWAIT(label("compareVerdict").startsWith("The same weather") && label("compareVerdict").contains("Day 3, 00:00"));
  EXPECT_GT(pointsPlotted("spreadPlot", 1), 0);

  QTest::mouseClick(find("showDifference"), Qt::LeftButton, {}, {6, find("showDifference")->height() / 2});
  const auto largestOnMap = [this] {
    float largest = 0;
    for (const views::Globe* map : window->findChildren<views::Globe*>()) {
      for (const float value : map->scene().colours.values)
        largest = std::max(largest, map->isVisible() ? std::abs(value) : 0);
    }
    return largest;
  };
  AWAIT(window->isSettled() && largestOnMap() > 0 && largestOnMap() < 0.01);
  snap("compare");
  window->model().pickStep(60);
  AWAIT(window->model().recording().status().has_metrics_step());
  clickButton("reset");
  AWAIT(window->model().recording().status().step() == 0 && window->model().shownStep() == 0);
  app::runUntil([] { return false; }, 0.3);
  EXPECT_FALSE(window->model().hasPick());

  type("dt", "900");
  AWAIT(label("compareVerdict").startsWith("Beyond the twin") && label("compareVerdict").contains("Day 3, 00:00"));
  type("nxp", "6");
  AWAIT(label("compareVerdict").contains("642 cells, and this run 362") && largestOnMap() > 200);
  QTest::mouseClick(find("clearBaseline"), Qt::LeftButton);
  AWAIT(label("compareSummary").startsWith("Pin this run"));
}

}  // namespace
}  // namespace isobar::tests
