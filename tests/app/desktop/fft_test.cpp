// The FFT's views, and its uses in the model.

#include <qcustomplot.h>

#include "tests/app/desktop/window_fixture.h"
#include "tests/support/npy_files.h"
#include "views/transform/butterfly_diagram.h"

namespace isobar::tests {
namespace {

TEST_F(Window, TheFftShowsItsInputAndSpectrumInPlaceOfTheGlobe) {
  runFor(1);
  choose("workload", "fft");
  AWAIT(pointsPlotted("curvePlots", 2) == 1024);
  EXPECT_EQ(pointsPlotted("curvePlots", 0), 1024);
  EXPECT_FALSE(find("globe")->isVisible() || find("rows")->isVisible());
  AWAIT(cell("fft", "Time").endsWith("s"));
  type("size", "61");
  AWAIT(pointsPlotted("curvePlots", 2) == 61);

  choose("transform", "rfft2");
  AWAIT(find("rows")->isVisible());
  type("rows", "20");
  AWAIT(window->windowTitle().contains("rfft2 of 20 × 61") && find<QCustomPlot>("curvePlots")->plottableCount() == 2);
  EXPECT_EQ(qobject_cast<QCPColorMap*>(find<QCustomPlot>("curvePlots")->plottable(1))->data()->keySize(), 31);
  choose("transform", "ifft");
  AWAIT(window->windowTitle().contains("ifft of length 61"));

  writeNpy(folder / "x.npy", "'descr': '<f8'", "(2, 7)", std::vector<double>(14, 1));
  find<QPushButton>("input")->menu()->actions().front()->trigger();
  fillFileDialog(folder / "x.npy");
  AWAIT(window->windowTitle().contains("ifft of length 7, batch of 2, fp64"));
  choose("workload", "olam");
  AWAIT(find("globe")->isVisible() && label("moment").startsWith("Day"));
  EXPECT_TRUE(window->windowTitle().contains("NXP 8"));
}

TEST_F(Window, TheButterfliesEndInTheRunsOwnSpectrum) {
  runFor(1);
  choose("workload", "fft");
  AWAIT(pointsPlotted("curvePlots", 2) == 1024);
  type("size", "8");
  AWAIT(pointsPlotted("curvePlots", 2) == 8);
  openTab("Butterflies", "transformPages");
  AWAIT(label("stage").startsWith("Step 1 of 4"));
  EXPECT_THAT(label("butterflyText").toStdString(), testing::HasSubstr("Place 1 (001) takes sample 4 (100)"));
  QTest::mouseClick(find("stageNext"), Qt::LeftButton);
  QTest::keyClick(find("butterflies"), Qt::Key_Right);
  EXPECT_THAT(label("butterflyText").toStdString(), testing::HasSubstr("w₄¹ = exp(−2πi 1/4) = 0.00 − 1.00i"));
  snap("butterflies");
  for (const char* algorithm : {"Cooley", "Stockham"}) {
    choose("butterflyAlgorithm", algorithm);
    const views::ButterflyFlow& flow = find<views::ButterflyDiagram>("butterflies")->flow();
    for (int k = 0; k < 8; ++k) {
      const auto [re, im] = flow.at(flow.stages(), k);
      EXPECT_NEAR(20 * std::log10(std::hypot(re, im) / 8),
                  find<QCustomPlot>("curvePlots")->graph(2)->dataMainValue((k + 4) % 8), 1e-3);
    }
  }
  EXPECT_TRUE(label("stage").startsWith("Step 3 of 3"));
}

TEST_F(Window, LengthsAreMeasuredBesideThePeerUntilStopped) {
  runFor(1, "serial");
  choose("workload", "fft");
  AWAIT(pointsPlotted("curvePlots", 2) == 1024);
  openTab("Lengths", "transformPages");
  QTest::mouseClick(find("survey"), Qt::LeftButton);
  AWAIT(pointsPlotted("lengthTimes", 1) >= 2 && pointsPlotted("lengthErrors", 1) >= 2);
  QTest::mouseClick(find("survey"), Qt::LeftButton);
  EXPECT_EQ(label("surveyState"), "Stopped.");
  const auto* errors = find<QCustomPlot>("lengthErrors");
  EXPECT_EQ(errors->graph(1)->name(), "FFTW, one thread");
  EXPECT_LT(errors->graph(0)->dataMainValue(1), 2e-7);
  EXPECT_TRUE(window->model().recording().findings().ladder().empty());
}

TEST_F(Window, TheModelsWavesAreAnalysedAndFilteredInItsOwnTimeline) {
  runFor(2);
  const QImage whole = globe();
  window->restoreViewState({{"plot", "energy"}, {"waves-from", "1"}, {"waves-to", "3"}});
  AWAIT(window->isSettled() && pointsPlotted("energyPlot", 0) > 10);
  EXPECT_NE(globe(), whole);
  const QCPGraph& guide = *find<QCustomPlot>("energyPlot")->graph(1);
  EXPECT_NEAR(
      std::log(guide.dataMainValue(1) / guide.dataMainValue(0)) / std::log(guide.dataMainKey(1) / guide.dataMainKey(0)),
      -3, 1e-9);
  const auto wasLaunched = [this](const char* kernel) {
    return std::ranges::count(window->model().recording().totals().types(), std::string(kernel), &wire::EventType::name)
           > 0;
  };
  EXPECT_TRUE(wasLaunched("fft") && wasLaunched("filter"));
  snap("waves");

  openTab("Spectrum", "inspect");
  AWAIT(window->isSettled() && find("spectrumPlot")->accessibleName().contains("around 45.0° N: Day 2"));
  window->model().pickStep(0);
  AWAIT(window->isSettled() && label("moment") == "Day 0, 00:00");
  EXPECT_EQ(window->viewState()["waves-to"], "3");
}

}  // namespace
}  // namespace isobar::tests
