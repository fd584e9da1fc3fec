#include <QAction>
#include <QLineEdit>
#include <QSlider>
#include <QToolTip>
#include <QWheelEvent>
#include <csignal>

#include "tests/app/desktop/window_fixture.h"
#include "views/field/colour_scale.h"
#include "views/style/theme.h"

namespace isobar::tests {
namespace {

TEST_F(Window, TheGlobeShowsTheFieldInTheColoursOfItsBar) {
  runFor(1);
  EXPECT_TRUE(label("provenance").startsWith("Live on "));
  EXPECT_EQ(find("colourBar")->accessibleName(), "240 – 310 K");
  const QImage picture = globe();
  const views::ColourScale scale{240, 310, 14};
  // The view is centred on 42 N, so the pole lies above the middle and the equator below.
  const double radius = std::min(picture.width(), picture.height()) / 2.1;
  for (const auto& [offset, band] : {std::pair{-0.72, 0}, {0.6, 13}}) {
    const QColor expected = scale.colourOfBand(band);
    int matches = 0;
    for (int dx = -10; dx <= 10; ++dx) {
      const QColor seen = picture.pixelColor(picture.rect().center() + QPoint(dx, qRound(offset * radius)));
      matches += std::abs(seen.red() - expected.red()) + std::abs(seen.blue() - expected.blue()) < 25 ? 1 : 0;
    }
    EXPECT_GT(matches, 8) << "band " << band;
  }
  int coast = 0;
  for (int x = picture.width() / 4; x < picture.width() * 3 / 4; ++x) {
    for (int y = 0; y < radius / 2; ++y)
      coast += picture.pixelColor(x, picture.height() / 2 + y).lightness() < 125 ? 1 : 0;
  }
  EXPECT_GT(coast, 100);
}

TEST_F(Window, VariableLevelAndViewpointChangeThePicture) {
  runFor(1);
  const QImage temperature = globe();
  choose("level", "Level 9,");
  AWAIT(globe() != temperature);
  choose("variable", "Surface pressure");
  AWAIT(find("colourBar")->accessibleName().endsWith("hPa"));
  EXPECT_FALSE(find("level")->isVisible());

  const QImage pressure = globe();
  QTest::mousePress(find("globe"), Qt::LeftButton, {}, {100, 100});
  QTest::mouseMove(find("globe"), {200, 140});
  QTest::mouseRelease(find("globe"), Qt::LeftButton, {}, {200, 140});
  EXPECT_NE(globe(), pressure);
  QTest::mouseDClick(find("globe"), Qt::LeftButton);
  EXPECT_EQ(globe(), pressure);
}

TEST_F(Window, RunPauseStepAndReset) {
  runFor(1);
  clickButton("step");
  AWAIT(label("moment") == "Day 1, 00:30");
  QTest::keyClick(window.get(), Qt::Key_Period);
  AWAIT(label("moment") == "Day 1, 01:00");
  clickButton("reset");
  AWAIT(label("moment") == "Day 0, 00:00");

  choose("pace", "A day in 30 s");
  QTest::keyClick(window.get(), Qt::Key_Space);
  AWAIT(label("moment") == "Day 0, 01:00");
  EXPECT_EQ(find<QAction>("run")->text(), "Pause");
  clickButton("run");
  AWAIT(window->model().recording().status().state() == wire::Status::PAUSED);
  EXPECT_TRUE(label("moment").startsWith("Day 0, 0"));

  choose("pace", "Flat out");
  type("untilDay", "2");
  clickButton("run");
  AWAIT(label("moment") == "Day 2, 00:00" && find<QAction>("run")->text() == "Run");
  clickButton("loop");
  clickButton("run");
  AWAIT(window->model().recording().totals().steps() >= 50 + 96 + 96);
  EXPECT_LE(window->model().recording().furthestStep(), 96);
}

TEST_F(Window, TheTimelineZoomsAndPans) {
  runFor(2);
  QWidget* timeline = find("timeline");
  const auto size = [&] { return timelineRange().second - timelineRange().first; };
  const double oneStep = size();
  QTest::keyClick(timeline, Qt::Key_F);
  const double whole = size();
  EXPECT_GT(whole, 10 * oneStep);
  EXPECT_FALSE(find<QAction>("follow")->isChecked());
  QTest::keyClicks(timeline, "www");
  EXPECT_NEAR(size() / whole, 0.343, 0.001);
  QTest::keyClick(timeline, Qt::Key_S);
  EXPECT_NEAR(size() / whole, 0.49, 0.001);
  const double left = timelineRange().first;
  QTest::keyClick(timeline, Qt::Key_D);
  EXPECT_GT(timelineRange().first, left);
  QTest::keyClick(timeline, Qt::Key_A);
  EXPECT_NEAR(timelineRange().first, left, 1);

  QTest::mousePress(timeline, Qt::LeftButton, {}, {300, 100});
  QTest::mouseMove(timeline, {200, 100});
  QTest::mouseRelease(timeline, Qt::LeftButton, {}, {200, 100});
  EXPECT_GT(timelineRange().first, left);
  EXPECT_FALSE(window->model().hasPick());
  QWheelEvent wheel({300, 100}, {}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
  QCoreApplication::sendEvent(timeline, &wheel);
  EXPECT_NEAR(size() / whole, 0.343, 0.001);
  clickButton("follow");
  EXPECT_EQ(size(), oneStep);
}

TEST_F(Window, HoveringNamesAKernelAndClickingSelectsIt) {
  runFor(1);
  const QPoint mark = markInTimeline(views::kernelColour(window->model().recording(), "gradients"));
  ASSERT_FALSE(mark.isNull());
  QTest::mouseMove(window->windowHandle(), find("timeline")->mapTo(window.get(), mark));
  AWAIT(QToolTip::text().contains("gradients: "));
  EXPECT_TRUE(QToolTip::text().contains("Step 48"));
  QTest::mouseClick(find("timeline"), Qt::LeftButton, {}, mark);
  AWAIT(label("kernelName") == "gradients");
}

TEST_F(Window, OneCursorJoinsTheTimelineAndTheField) {
  runFor(1);
  choose("variable", "Northward wind");
  AWAIT(find("colourBar")->accessibleName().endsWith("m/s"));
  const QImage dayOne = globe();
  type("untilDay", "3");
  clickButton("run");
  AWAIT(label("moment") == "Day 3, 00:00" && find<QAction>("run")->text() == "Run");
  EXPECT_NE(globe(), dayOne);

  // From the field to the timeline: each key is a step.
  for (int press = 0; press < 96; ++press) QTest::keyClick(find("scrubber"), Qt::Key_Left);
  AWAIT(label("moment") == "Day 1, 00:00");
  EXPECT_EQ(globe(), dayOne);
  const profiler::TimeSpan step = window->model().recording().steps().spanOf(48).value();
  EXPECT_LE(timelineRange().first, step.endNs);
  EXPECT_GE(timelineRange().second, step.endNs);

  // From the timeline to the field.
  const profiler::TimeSpan earlier = window->model().recording().steps().spanOf(47).value();
  const std::int64_t middle = (earlier.startNs + earlier.endNs) / 2;
  while (timelineRange().first > middle - 0.02 * (timelineRange().second - timelineRange().first))
    QTest::keyClick(find("timeline"), Qt::Key_A);
  QTest::mouseClick(find("timeline"), Qt::LeftButton, {}, {timelineX(middle), 8});
  AWAIT(label("moment") == "Day 0, 23:30" && find<QSlider>("scrubber")->value() == 47);
  EXPECT_NE(globe(), dayOne);
  clickButton("run");
  AWAIT(label("moment") == "Day 13, 00:00");
}

TEST_F(Window, ImpossibleSettingsGetASentence) {
  runFor(1);
  type("levels", "300");
  AWAIT(label("bannerText").contains("levels must be a whole number"));
  EXPECT_EQ(find<QLineEdit>("levels")->text(), "16");
  EXPECT_TRUE(label("provenance").startsWith("Live"));
  type("nxp", "4000");
  AWAIT(label("bannerText").contains("the largest that fits is NXP"));
  EXPECT_EQ(label("moment"), "Day 1, 00:00");
  EXPECT_EQ(find<QLineEdit>("nxp")->text(), "8");
  clickButton("step");
  AWAIT(label("moment") == "Day 1, 00:30" && label("provenance").startsWith("Live"));
  type("nxp", "12");
  AWAIT(window->windowTitle().contains("NXP 12") && label("bannerText").isEmpty());
  type("dt", "6000");
  AWAIT(label("bannerText").contains("non-finite at step") && find<QAction>("run")->text() == "Run");
}

TEST_F(Window, ADeadWorkerLeavesTheDataAndOffersARestart) {
  runFor(1);
  kill(static_cast<pid_t>(window->controller().worker().processId()), SIGSEGV);
  AWAIT(label("bannerText").contains("Segmentation fault") && !find("sliderX")->isEnabled());
  EXPECT_TRUE(label("provenance").startsWith("Recorded on"));
  EXPECT_TRUE(cell("columnSolve", "Time").endsWith("s"));
  QTest::keyClick(find("scrubber"), Qt::Key_Home);
  AWAIT(label("moment") == "Day 0, 00:00");

  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  AWAIT(label("provenance").startsWith("Live on") && label("moment") == "Day 1, 00:00");
  EXPECT_TRUE(window->windowTitle().contains("NXP 8"));
}

TEST_F(Window, TheThemeAndLayoutAreRememberedAndFitASmallScreen) {
  runFor(1);
  EXPECT_LE(window->minimumSizeHint().width(), 1280);
  EXPECT_LE(window->minimumSizeHint().height(), 680);
  QTest::keyClick(window.get(), Qt::Key_T, Qt::ControlModifier);
  AWAIT(globe().pixelColor(0, 0) == Qt::white && find("timeline")->grab().toImage().pixelColor(1, 1) == Qt::white);
  find("analysisDock")->close();
  reopen();
  EXPECT_FALSE(find("analysisDock")->isVisible());
  EXPECT_TRUE(find("timelineDock")->isVisible());
}

}  // namespace
}  // namespace isobar::tests
