// Fields from files, experiments and cases, as the window opens and saves them.

#include <QAction>
#include <QDialogButtonBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QSpinBox>
#include <QTableWidget>

#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kWriteHistory =
    "isobar run olam --backend serial --nxp 6 --levels 12 --steps 4 --dt 1800 "
    "--history-every 0.5 --history ";

class Documents : public Window {
 protected:
  void drop(const std::filesystem::path& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &release);
  }
  void useMenu(const char* action, const std::filesystem::path& path) {
    find<QAction>(action)->trigger();
    fillFileDialog(path);
  }
  const wire::RunInfo& run() const { return window->model().recording().run(); }
};

TEST_F(Documents, FilesTakeTheWindowAndEveryTimeIsAtHand) {
  ASSERT_EQ(runShell(folder, std::string(kWriteHistory) + "a.nc").exitCode, 0);
  runFor(1);
  choose("variable", "Northward wind");
  EXPECT_LT(find<QComboBox>("workload")->findText("fields"), 0);
  drop(folder / "a.nc");
  AWAIT(label("provenance") == "Read from a.nc" && label("moment") == "2000-01-01 00:00:00");
  EXPECT_EQ(find<QComboBox>("variable")->currentText(), "Northward wind");
  for (const char* away : {"settingsBar", "timelineDock", "kernelsDock"}) EXPECT_FALSE(find(away)->isVisible()) << away;
  EXPECT_GT(find("inspectDock")->width(), 450);

  QTest::keyClick(find("scrubber"), Qt::Key_End);
  AWAIT(label("moment").endsWith("02:00:00") && label("runStatus").contains("Time 5 of 5"));
  clickButton("step");
  QTest::keyClick(find("scrubber"), Qt::Key_Left);
  AWAIT(label("moment").endsWith("01:30:00"));
  choose("pace", "Flat out");
  for (int pass = 0; pass < 2; ++pass) {
    clickButton("run");
    AWAIT(find<QAction>("run")->text() == "Play" && label("moment").endsWith("02:00:00"));
  }
  EXPECT_EQ(window->model().recording().frames().slices().at(window->model().slice()).byStep.size(), 5);

  useMenu("subtract", folder / "a.nc");
  AWAIT(label("provenance") == "Read from a.nc, minus a.nc" && window->isSettled());
  EXPECT_EQ(window->model().recording().frames().slices().at(window->model().slice()).most, 0);
  EXPECT_THAT(run().SerializeAsString(), Not(HasSubstr(folder.path().filename())));

  QTest::keyClick(find("scrubber"), Qt::Key_End);
  useMenu("saveExperiment", folder / "difference.toml");
  find<QAction>("stopSubtracting")->trigger();
  AWAIT(label("provenance") == "Read from a.nc" && label("moment").endsWith("00:00:00"));
  drop(folder / "difference.toml");
  AWAIT(label("provenance").endsWith("minus a.nc") && label("moment").endsWith("02:00:00"));
  EXPECT_EQ(label("bannerText"), "");

  QTest::keyClick(window.get(), Qt::Key_N, Qt::ControlModifier);
  AWAIT(label("provenance").startsWith("Live on") && find("timelineDock")->isVisible() && find("nxp")->isVisible());
  EXPECT_TRUE(window->windowTitle().contains("NXP 8"));
}

TEST_F(Documents, AFileWithNoMeshAsksForItsGrid) {
  const std::filesystem::path samples = ISOBAR_SAMPLE_FIELDS;
  if (!exists(samples)) GTEST_SKIP() << "There are no sample files.";
  useMenu("openFields", canonical(samples / "ugrid-cubed-sphere-data.nc"));
  AWAIT(find<QPushButton>("bannerAction")->isVisible()
        && find<QPushButton>("bannerAction")->text() == "Choose grid file…");
  snap("wants-grid");
  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  fillFileDialog(canonical(samples / "mpas-mesh.nc"));
  AWAIT(label("bannerText").contains("5400") && find("bannerAction")->isVisible());
  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  fillFileDialog(canonical(samples / "ugrid-cubed-sphere.ug"));
  AWAIT(label("runStatus").contains("5400") && label("bannerText").isEmpty());
}

TEST_F(Documents, AnExperimentBringsBackTheWholeSetUp) {
  runFor(2);
  clickKernel("winds");
  type("boxX", "48");
  AWAIT(cell("winds", "Tile") == "48");
  const QMap<QString, QString> view{{"variable", "vorticity"}, {"level", "5"},           {"projection", "flat"},
                                    {"layout", "fields"},      {"place", "10,20;50,60"}, {"plot", "section"},
                                    {"mean-steps", "10,20"}};
  window->restoreViewState(view);
  useMenu("saveExperiment", folder / "mine.toml");
  AWAIT(exists(folder / "mine.toml"));

  reopen();
  window->controller().setPlayback({.secondsPerDay = 0});
  useMenu("openExperiment", folder / "mine.toml");
  AWAIT(label("moment") == "Day 2, 00:00" && !window->controller().isPlaying() && window->isSettled());
  EXPECT_EQ(window->viewState(), view);
  EXPECT_TRUE(find("sectionPlot")->accessibleName().contains("Mean of 11 times"));
  EXPECT_EQ(window->model().recording().kernel("winds")->current().shape().x(), 48);

  // The experiment's time step suits only its own mesh.
  type("nxp", "10");
  AWAIT(window->windowTitle().contains("NXP 10, 16 levels"));
  EXPECT_EQ(find<QLineEdit>("dt")->text(), "");
  EXPECT_EQ(find<QLineEdit>("dt")->placeholderText().toDouble(), run().step_seconds());
}

TEST_F(Documents, NoKernelRunsUnasked) {
  writeFile(folder / "tune.toml", "workload = 'custom'\n[settings]\nfile = '" + exampleKernel("stencil.toml") + "'\n");
  for (const std::filesystem::path& path :
       {folder / "tune.toml", std::filesystem::path(exampleKernel("stencil.toml"))}) {
    window->banner().announce({});
    drop(path);
    AWAIT(label("bannerText").contains("has not been compiled or run"));
    EXPECT_EQ(window->controller().requested().workload(), "");
  }
  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  AWAIT(window->model().build().has_value());
}

TEST_F(Documents, ACaseBringsItsOwnLengthAndUnitsAndAFileOfOneKeepsItsFolderPrivate) {
  runFor(1);
  window->controller().setPlayback({.secondsPerDay = 3, .untilDay = 1});
  choose("case", "gravity-wave");
  AWAIT(window->windowTitle().startsWith("gravity-wave, NXP 8") && label("moment").startsWith("00:0"));
  EXPECT_EQ(find<QComboBox>("pace")->currentText(), "10 minutes in 3 s");
  EXPECT_NEAR(find<QDoubleSpinBox>("untilDay")->value(), run().usual_steps() * run().step_seconds() / 60, 0.1);

  copy_file(programFolder() / "../share/isobar/cases/held-suarez.toml", folder / "mine.toml");
  choose("case", "Open case file");
  fillFileDialog(folder / "mine.toml");
  AWAIT(find<QComboBox>("pace")->currentText() == "100 days in 3 s");
  EXPECT_NEAR(find<QDoubleSpinBox>("untilDay")->value(), 1200, 0.1);
  type("nxp", "6");
  AWAIT(window->windowTitle().contains("NXP 6") && find<QComboBox>("case")->currentText() == "mine.toml");
  EXPECT_THAT(run().SerializeAsString(), Not(HasSubstr(folder.path().filename())));
}

TEST_F(Documents, RegionsAreAddedFromTheMapAndEditedInTheirList) {
  runFor(1, "openmp", 12);
  const auto cells = [&] {
    return window->model().recording().mesh() ? window->model().recording().mesh()->cell_sides_size() : 0;
  };
  wire::Place place;
  place.set_latitude(50);
  place.set_longitude(130);
  emit window->model().refinementRequested(place);
  AWAIT(cells() > 1442 && find<QPushButton>("refine")->text() == "1 region…");
  EXPECT_EQ(run().settings().at("refine"), "50.0,130.0,1500,1");
  QTest::mouseClick(find("refine"), Qt::LeftButton);
  EXPECT_EQ(find<QTableWidget>("regions")->item(0, 2)->text(), "1500");
  QTest::mouseClick(find("removeRegion"), Qt::LeftButton);
  QTest::mouseClick(find("regionsDialog")->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok),
                    Qt::LeftButton);
  AWAIT(cells() == 1442 && find<QPushButton>("refine")->text() == "none…");
}

TEST(WindowProgram, PicturesAMomentOfAFileOrRefusesWhatItCannotShow) {
  const ScratchFolder folder;
  ASSERT_EQ(runShell(folder, std::string(kWriteHistory) + "a.nc").exitCode, 0);
  const std::string program = "XDG_CONFIG_HOME=$PWD isobar-ui --screenshot a.png ";
  for (const auto& [options, sentence] : {std::pair{"--workload fft --days 3", "no model time"},
                                          {"a.nc --steps 5", "The last step is 4."},
                                          {"--view plot=pie", "one of profile, series"},
                                          {"a.nc --view variable=fog", "no variable 'fog'"},
                                          {"--grid a.nc", "goes with files"}}) {
    const Outcome refused = runShell(folder, program + options);
    EXPECT_EQ(refused.exitCode, 2) << options;
    EXPECT_THAT(refused.errors, HasSubstr(sentence));
  }
  EXPECT_EQ(runShell(folder, program + "a.nc --steps 4 --view plot=zonal-mean --size 1280x720").exitCode, 0);
  EXPECT_EQ(QImage(QString::fromStdString(folder / "a.png")).size(), QSize(1280, 720));
}

}  // namespace
}  // namespace isobar::tests
