#include <QSpinBox>

#include "tests/app/desktop/window_fixture.h"
#include "views/kernels/shape_slider.h"

namespace isobar::tests {
namespace {

constexpr int kTheoretical = 0;
constexpr int kAchieved = 1;
constexpr int kTime = 2;

QPoint stopFor(const views::ShapeSlider& slider, int x) {
  const auto stop =
      std::ranges::find(slider.stops(), x, [](const wire::ShapeOption& option) { return option.shape().x(); });
  return slider.positionOf(static_cast<int>(stop - slider.stops().begin()));
}

TEST_F(Window, TheSliderChangesTheTileWithoutARestart) {
  runFor(1);
  const QImage before = globe();
  const qint64 worker = window->controller().worker().processId();
  clickKernel("winds");
  auto* slider = find<views::ShapeSlider>("sliderX");
  QTest::mousePress(slider, Qt::LeftButton, {}, stopFor(*slider, 128));
  AWAIT(cell("winds", "Tile") == "128" && cell("winds", "Time").endsWith("s"));
  QTest::mouseMove(slider, stopFor(*slider, 4));
  AWAIT(cell("winds", "Tile") == "4" && label("kernelTime").contains("the default's time"));
  QTest::mouseRelease(slider, Qt::LeftButton, {}, stopFor(*slider, 4));
  EXPECT_TRUE(label("kernelLaunch").startsWith("Tiles: 161, over 642"));
  QTest::keyClick(slider, Qt::Key_Right);
  AWAIT(cell("winds", "Tile") == "8" && pointsPlotted("shapePlot", kTime) == 4);
  type("boxX", "100");
  AWAIT(cell("winds", "Tile") == "100");

  EXPECT_EQ(cell("gradients", "Tile"), "256");
  EXPECT_EQ(label("moment"), "Day 1, 00:00");
  EXPECT_EQ(globe(), before);
  EXPECT_EQ(window->controller().worker().processId(), worker);
  // A CPU run shows no GPU figure.
  EXPECT_EQ(cell("winds", "Occup."), "");
  EXPECT_EQ(pointsPlotted("shapePlot", kTheoretical), 0);

  type("boxX", "99999");
  AWAIT(label("bannerText").contains("a tile holds 1 to 65536") && find<QSpinBox>("boxX")->value() == 100);
  QTest::mouseClick(find("restoreShape"), Qt::LeftButton);
  AWAIT(cell("winds", "Tile") == "256");
}

TEST_F(Window, AClickOnThePlotTriesThatSizeInTheRunningModel) {
  runFor(1);
  choose("pace", "A day in 1 s");
  clickButton("run");
  QWidget* plot = find("shapePlot");
  QTest::mouseClick(plot, Qt::LeftButton, {}, {plot->width() / 4, plot->height() / 2});
  AWAIT(cell("columnSolve", "Tile").toInt() < 64);
  const profiler::Recording& recording = window->model().recording();
  AWAIT(recording.launches("columnSolve", recording.kernel("columnSolve")->current().shape()).count > 30);
}

TEST_F(Window, OnAGpuTheSliderBringsOccupancyAndGreysOutWhatCannotRun) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU.";
  runFor(1, "cuda", 40);
  EXPECT_GT(pointsPlotted("shapePlot", kTheoretical), 10);
  auto* slider = find<views::ShapeSlider>("sliderX");
  QTest::mouseClick(slider, Qt::LeftButton, {}, stopFor(*slider, 1024));
  AWAIT(label("kernelNote").startsWith("1024 cannot run: at 128 registers"));
  EXPECT_EQ(cell("columnSolve", "Block"), "128");

  QTest::mouseClick(slider, Qt::LeftButton, {}, stopFor(*slider, 64));
  AWAIT(cell("columnSolve", "Block") == "64" && label("kernelTheoretical").endsWith("limited by registers"));
  AWAIT(label("kernelAchieved") != "–");
  if (label("bannerText").contains("ERR_NVGPUCTRPERM")) GTEST_SKIP() << "Counters are denied.";
  EXPECT_TRUE(label("kernelAchieved").endsWith("of DRAM traffic"));
  EXPECT_GE(pointsPlotted("shapePlot", kAchieved), 1);
  QTest::keyClick(find("sliderY"), Qt::Key_Right);
  AWAIT(cell("columnSolve", "Block") == "64×2" && label("kernelAchieved").contains('%'));
  EXPECT_EQ(label("moment"), "Day 1, 00:00");
}

}  // namespace
}  // namespace isobar::tests
