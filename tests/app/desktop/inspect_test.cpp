// The plots of the fields, from a click on the map to an exported figure.

#include <qcustomplot.h>

#include <QSvgRenderer>

#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"
#include "views/inspect/section_grid.h"

namespace isobar::tests {
namespace {

class Inspecting : public Window {
 protected:
  /// Its heading, or the hint of an empty one; nothing unless it is in front.
  QString heading(const char* plot) const {
    return find(plot)->visibleRegion().isEmpty() || !window->isSettled() ? QString() : find(plot)->accessibleName();
  }
  QCPGraph& curve(const char* plot, int index = 0) const { return *find<QCustomPlot>(plot)->graph(index); }
  void hover(const char* plot, double x, double y) {
    auto* widget = find<QCustomPlot>(plot);
    widget->replot();
    const QPoint at(qRound(widget->xAxis->coordToPixel(x)), qRound(widget->yAxis->coordToPixel(y)));
    QTest::mouseMove(window->windowHandle(), widget->mapTo(window.get(), at));
  }
  void exportPlot(const std::string& name, QSize size) {
    find<QAction>("exportPlot")->trigger();
    find<QSpinBox>("exportWidth")->setValue(size.width());
    find<QSpinBox>("exportHeight")->setValue(size.height());
    QTest::keyClick(find("exportWidth"), Qt::Key_Return);
    fillFileDialog(folder / name);
    AWAIT(exists(folder / name));
  }
};

TEST_F(Inspecting, AClickGivesAProfileAndASeriesThatAgreeAndFollowTheCursor) {
  runFor(1);
  choose("variable", "Temperature");
  QTest::mouseClick(find("globe"), Qt::LeftButton);
  AWAIT(heading("profilePlot").startsWith("Profile at 4") && heading("profilePlot").endsWith("Day 1, 00:00"));
  ASSERT_EQ(curve("profilePlot").dataCount(), 16);
  EXPECT_NEAR(curve("profilePlot").dataMainKey(15), window->model().recording().run().level_heights(15) / 1000, 1e-9);
  const double atTheEnd = curve("profilePlot").dataMainValue(0);
  snap("profile");

  openTab("Series", "inspect");
  AWAIT(heading("seriesPlot").startsWith("Temperature at ") && curve("seriesPlot").dataCount() == 49);
  EXPECT_EQ(curve("seriesPlot").dataMainValue(48), atTheEnd);
  const double atNoon = curve("seriesPlot").dataMainValue(24);
  EXPECT_NE(atNoon, atTheEnd);
  auto* series = find<QCustomPlot>("seriesPlot");
  series->replot();
  snap("series");
  QTest::mouseClick(series, Qt::LeftButton, {}, {qRound(series->xAxis->coordToPixel(0.5)), series->height() / 2});
  AWAIT(label("moment") == "Day 0, 12:00");
  openTab("Profile", "inspect");
  AWAIT(heading("profilePlot").endsWith("Day 0, 12:00"));
  EXPECT_EQ(curve("profilePlot").dataMainValue(0), atNoon);

  choose("variable", "Surface pressure");
  AWAIT(heading("profilePlot").contains("has no levels"));
  openTab("Section", "inspect");
  AWAIT(heading("sectionPlot").contains("drag on the map"));
  QTest::mousePress(find("globe"), Qt::LeftButton, Qt::ShiftModifier, find("globe")->rect().center());
  QTest::mouseMove(find("globe"), find("globe")->rect().center() + QPoint(60, 60));
  QTest::mouseRelease(find("globe"), Qt::LeftButton, Qt::ShiftModifier,
                      find("globe")->rect().center() + QPoint(60, 60));
  AWAIT(heading("sectionPlot").startsWith("Surface pressure, 4") && curve("sectionPlot").dataCount() > 100);
}

TEST_F(Inspecting, AZonalMeanShowsTheJetAveragesThroughTimeAndIsExported) {
  runFor(1);
  window->restoreViewState({{"variable", "zonal_wind"}, {"plot", "zonal-mean"}, {"layout", "fields"}});
  AWAIT(heading("zonalMeanPlot") == "Eastward wind, zonal mean: Day 1, 00:00");
  EXPECT_FALSE(find("timelineDock")->isVisible());
  hover("zonalMeanPlot", 45, 10);
  AWAIT(QToolTip::text().contains("° N, "));
  EXPECT_GT(QToolTip::text().remove("<qt>").section(' ', 0, 0).toDouble(), 20);

  type("meanFrom", "0.5");
  AWAIT(heading("zonalMeanPlot").endsWith("Mean of 25 times, Day 0, 12:00 to Day 1, 00:00"));
  snap("zonal-mean");
  exportPlot("jet.png", {3000, 1000});
  const QImage picture(QString::fromStdString(folder / "jet.png"));
  EXPECT_EQ(picture.size(), QSize(3000, 1000));
  EXPECT_EQ(picture.pixelColor(2999, 999), Qt::white);
  exportPlot("jet.svg", {800, 500});
  EXPECT_EQ(QSvgRenderer(QString::fromStdString(folder / "jet.svg")).viewBox().size(), QSize(800, 500));
  EXPECT_THAT(readFile(folder / "jet.svg"),
              testing::AllOf(testing::HasSubstr(">Height (km)<"), testing::HasSubstr(", sans-serif")));
  exportPlot("jet.pdf", {800, 500});
  EXPECT_THAT(readFile(folder / "jet.pdf"), testing::AllOf(testing::StartsWith("%PDF"), testing::HasSubstr("/Image")));
  EXPECT_LT(find("zonalMeanPlot")->grab().toImage().pixelColor(1, 1).lightness(), 64);
}

TEST_F(Inspecting, APlotThatIsOutOfSightWithdrawsItsQuestion) {
  runFor(1);
  std::vector<wire::Query::Kind> asked;
  const QObject listener;
  QObject::connect(&window->model(), &views::RunModel::commandIssued, &listener, [&](const wire::Command& command) {
    if (command.has_query()) asked.push_back(command.query().kind());
  });
  window->restoreViewState({{"plot", "zonal-mean"}, {"place", "10,20"}});
  AWAIT(heading("zonalMeanPlot").contains("zonal mean"));
  find("analysisDock")->raise();
  AWAIT(asked.back() == wire::Query::NONE);
  EXPECT_THAT(asked, testing::Contains(wire::Query::ZONAL_MEAN).Times(1));
  EXPECT_THAT(asked, testing::Not(testing::Contains(wire::Query::SERIES)));
}

TEST_F(Inspecting, ACaptureKeepsItsBudgetsAndAnswersFromItsFrames) {
  runFor(1);
  window->restoreViewState({{"plot", "budgets"}});
  AWAIT(heading("budgetPlot").startsWith("Budgets") && curve("budgetPlot", 2).dataCount() >= 2);
  EXPECT_EQ(curve("budgetPlot", 2).dataMainKey(curve("budgetPlot", 2).dataCount() - 1), 1);
  EXPECT_NEAR(curve("budgetPlot", 2).dataMainValue(0), 1000, 10);
  snap("budgets");
  useFileDialog(Qt::Key_S, folder / "a.isobar");
  AWAIT(exists(folder / "a.isobar"));
  const std::size_t readings = window->model().recording().readings().size();

  reopen();
  useFileDialog(Qt::Key_O, folder / "a.isobar");
  AWAIT(label("moment") == "Day 1, 00:00");
  QTest::mouseClick(find("globe"), Qt::LeftButton);
  AWAIT(heading("seriesPlot").contains("° N"));
  EXPECT_EQ(curve("seriesPlot").dataCount(), window->model().recording().frames().slices().at({}).byStep.size());
  openTab("Zonal mean", "inspect");
  AWAIT(heading("zonalMeanPlot").contains("needs all 16 levels"));
  openTab("Budgets", "inspect");
  AWAIT(curve("budgetPlot", 2).dataCount() == static_cast<int>(readings));
}

TEST(SectionGrid, PlacesStretchedLevelsTrulyAndLeavesTheGroundClear) {
  const views::SectionGrid grid{{0, 10}, {1, 2, 4, 16}, {1, NAN, 2, 2, 4, 4, 16, 16}};
  EXPECT_FLOAT_EQ(grid.at(5, 7), 7);
  const views::ColourScale scale{0, 16, 4};
  const QImage image = grid.paint({0, 16}, {10, 0}, {10, 160}, scale);
  for (int band = 0; band < 4; ++band) EXPECT_EQ(image.pixelColor(5, 138 - 40 * band), scale.colourOfBand(band));
  EXPECT_EQ(image.pixelColor(9, 150).alpha(), 0);
  EXPECT_EQ(image.pixelColor(0, 150), scale.colourOfBand(0));
  const views::SectionGrid onPressures{{0, 10}, {1000, 500, 400}, {0, 0, 5, 5, 6, 6}};
  EXPECT_FLOAT_EQ(onPressures.at(5, 700), 3);
}

}  // namespace
}  // namespace isobar::tests
