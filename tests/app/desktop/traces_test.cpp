#include <qcustomplot.h>

#include "app/desktop/application.h"
#include "tests/app/desktop/monkey.h"
#include "tests/app/desktop/window_fixture.h"
#include "views/timeline/timeline_plot.h"

namespace isobar::tests {
namespace {

/// Ten steps of 100 µs. In each, an operator launches a kernel of 40 µs, and a copy of 20 µs half overlaps it.
class TraceWindow : public Window {
 protected:
  void open(const QStringList& names = {"a.json"}) {
    QString text =
        R"({"deviceProperties":[{"id":0,"name":"Test GPU","computeMajor":8,"computeMinor":0,"numSms":108}],"traceEvents":[)";
    const auto add = [&](const char* category, const QString& name, int pid, int tid, int ts, int dur,
                         const QString& args) {
      text += QString(R"({"ph":"X","cat":"%1","name":"%2","pid":%3,"tid":%4,"ts":%5,"dur":%6,"args":{%7}},)")
                  .arg(category, name)
                  .arg(pid)
                  .arg(tid)
                  .arg(ts)
                  .arg(dur)
                  .arg(args);
    };
    for (int step = 0; step < 10; ++step) {
      const QString id = QString(R"("correlation":%1)").arg(step + 1);
      add("cpu_op", "<b>step</b>", 5, 5, 100 * step, 100, "");
      add("cuda_runtime", "cudaLaunchKernel", 5, 5, 100 * step + 5, 10, id);
      add("kernel", step == 7 ? "void ns::rare<2>(int)" : "void ns::usual<1>(int)", 0, 7, 100 * step + 20, 40,
          id + R"(,"device":0,"registers per thread":128,"grid":[4,1,1],"block":[256,1,1])");
      add("gpu_memcpy", "Memcpy HtoD", 0, 8, 100 * step + 50, 20, R"("device":0,"bytes":8)");
    }
    QStringList paths;
    for (const QString& name : names) {
      writeFile(folder / name.toStdString(), (text + "]}").toStdString());
      paths << QString::fromStdString(folder / name.toStdString());
    }
    window->documents().open(paths);
    AWAIT(window->windowTitle().startsWith(names.front()) && label("statisticsSummary").contains("idle"));
  }

  views::TimelinePlot& plot() const { return *find<views::TimelinePlot>("timeline"); }
  const std::vector<views::RowLayout::Row>& rows() const { return plot().lanes().layout.rows(); }
  QPoint onRow(int row, int x) const { return {x, qRound(plot().lanes().bandOf(rows().at(row)).center().y())}; }
  std::int64_t highlightedNs() const {
    return plot().lanes().highlighted ? plot().lanes().highlighted->event.startNs : -1;
  }
  QString figure(int row, int column) const {
    return find<QTreeView>("statisticsTable")->model()->index(row, column).data().toString();
  }
};

TEST_F(TraceWindow, ATraceTakesTheWholeWindowAndARunGetsItsMapBack) {
  open();
  snap("trace");
  EXPECT_EQ(label("provenance"), "Recorded on Test GPU");
  EXPECT_FALSE(window->centralWidget()->isVisible());
  EXPECT_GT(plot().width(), window->width() * 9 / 10);
  EXPECT_EQ(cell("usual<1>", "Total"), "360 µs");
  EXPECT_EQ(cell("usual<1>", "Occup."), "25%");
  openTab("Advice");
  AWAIT(window->findChild<QLabel*>("launch_gaps") && window->findChild<QLabel*>("tail_wave"));
  snap("trace-advice");
  openTab("Occupancy");
  EXPECT_EQ(pointsPlotted("shapePlot", 0), 16);
  snap("trace-occupancy");
  window->openBaseline(QString::fromStdString(folder / "a.json"));
  AWAIT(find<QTreeWidget>("compareTimes")->topLevelItemCount() == 2);
  EXPECT_EQ(find<QTreeWidget>("compareTimes")->topLevelItem(0)->text(3), "tie");
  snap("trace-compare");
  find<QAction>("exportTimeline")->trigger();
  fillFileDialog(folder / "report.html");
  AWAIT(exists(folder / "report.html"));

  runFor(1);
  EXPECT_TRUE(window->centralWidget()->isVisible() && find("pace")->isVisible());
  EXPECT_FALSE(find("minimap")->isVisible());
}

TEST_F(TraceWindow, AWindowThatBeganWithATraceStillDrawsAMap) {
  window = std::make_unique<app::MainWindow>(app::workerProgram());
  window->beginWithTrace();
  window->show();
  open();
  EXPECT_EQ(window->windowHandle()->surfaceType(), QSurface::RasterSurface);
  runFor(1);
  snap("trace-then-run");
  EXPECT_TRUE(window->isVisible() && window->centralWidget()->isVisible());
  EXPECT_NE(globe().pixel(globe().rect().center()), globe().pixel(0, 0));
}

TEST_F(TraceWindow, TheRulerChoosesWhatTheStatisticsAreOf) {
  open();
  EXPECT_THAT(label("statisticsSummary").toStdString(),
              testing::HasSubstr("idle for 500 µs (50.0%). Its copies take 200 µs, with 50% overlap."));
  EXPECT_EQ(figure(0, 0) + " " + figure(0, 2), "usual<1> 9");
  const QPoint to = onRow(1, timelineX(290'000));
  QTest::mousePress(&plot(), Qt::LeftButton, Qt::ShiftModifier, onRow(1, timelineX(90'000)));
  QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, Qt::ShiftModifier);
  QApplication::sendEvent(&plot(), &move);
  QTest::mouseRelease(&plot(), Qt::LeftButton, Qt::ShiftModifier, to);
  AWAIT(label("statisticsSummary").contains("marked") && figure(0, 2) == "2" && figure(0, 3) == "80.0 µs");
  snap("trace-ruler");
  QTest::keyClick(&plot(), Qt::Key_Z);
  EXPECT_NEAR(timelineRange().second - timelineRange().first, 240'000, 3000);
  QTest::keyClick(&plot(), Qt::Key_Escape);
  AWAIT(label("statisticsSummary").contains("in view"));
  QWidget* minimap = find("minimap");
  QTest::mouseClick(minimap, Qt::LeftButton, {}, {plot().axisRect()->left() + plot().axisRect()->width() * 3 / 4, 9});
  EXPECT_NEAR((timelineRange().first + timelineRange().second) / 2, 755'000, 3000);
}

TEST_F(TraceWindow, SearchGoesFromMatchToMatchAndAKernelLeadsToItsLaunch) {
  open();
  type("search", "USUAL");
  EXPECT_EQ(label("searchCount"), "9 found");
  EXPECT_EQ(highlightedNs(), 20'000);
  find<QAction>("findPrevious")->trigger();
  EXPECT_EQ(highlightedNs(), 920'000);
  type("search", "rare");
  EXPECT_EQ(highlightedNs(), 720'000);
  AWAIT(label("kernelName") == "rare");
  snap("trace-search");
  QTest::keyClick(&plot(), Qt::Key_L);
  EXPECT_EQ(highlightedNs(), 705'000);
  QTest::keyClick(&plot(), Qt::Key_Right);
  QTest::keyClick(&plot(), Qt::Key_L);
  EXPECT_EQ(highlightedNs(), 820'000);

  // Between a launch and its kernel lies only the arrow.
  QTest::keyClick(find("search"), Qt::Key_Escape);
  const auto gap = [&] {
    return plot().grab({timelineX(405'000), onRow(2, 0).y() - 3, timelineX(420'000) - timelineX(405'000), 6}).toImage();
  };
  const QImage withArrow = gap();
  find<QAction>("launches")->trigger();
  EXPECT_NE(gap(), withArrow);
}

TEST_F(TraceWindow, GroupsAndStacksFoldAndAPinnedRowStaysOnTop) {
  open({"a.json", "b.json", "c.json", "d.json", "e.json"});
  ASSERT_EQ(rows().size(), 5 * 6);
  QTest::mouseClick(&plot(), Qt::LeftButton, {}, onRow(0, 40));
  EXPECT_EQ(rows().size(), 5 * 6 - 2);
  const std::size_t pinned = rows()[3].track;
  QTest::mouseClick(&plot(), Qt::LeftButton, {}, plot().lanes().pinOf(rows()[3]).center().toPoint());
  ASSERT_GT(plot().scrollBar->maximum(), 0);
  plot().scrollBar->setValue(plot().scrollBar->maximum());
  EXPECT_EQ(rows()[0].track, pinned);
  EXPECT_EQ(rows()[0].top, 0);
  snap("trace-pinned");
  QTest::mouseClick(&plot(), Qt::LeftButton, {}, onRow(5 * 6 - 4, 40));
  EXPECT_EQ(rows().size(), 5 * 6 - 3);
}

TEST_F(TraceWindow, SurvivesRandomActions) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    open({QString("%1.json").arg(seed), "b.json"});
    runMonkey(*window, seed, 120);
    while (QWidget* over = QApplication::activePopupWidget() ? QApplication::activePopupWidget()
                                                             : QApplication::activeModalWidget())
      over->close();
    for (QWidget* top : QApplication::topLevelWidgets()) top->setVisible(top == window.get());
    window->findChild<QAction*>("defaultLayout")->trigger();
    window->restoreViewState({{"tab", "statistics"}});
  }
  open();
  EXPECT_EQ(cell("usual<1>", "Count"), "9");
}

#if ISOBAR_HAS_CUDA
TEST_F(TraceWindow, AProgramIsShownAsItRunsAndKeptWhenItIsStopped) {
  const auto profile = [&](const QString& command) {
    find<QAction>("profileProgram")->trigger();
    find<QLineEdit>("programCommand")->setText(command);
    if (qEnvironmentVariableIsSet("ISOBAR_SCREENSHOTS"))
      find("profileDialog")->grab().save(qEnvironmentVariable("ISOBAR_SCREENSHOTS") + "/trace-dialog.png");
    find<QDialog>("profileDialog")->accept();
  };
  profile("no-such-program");
  AWAIT(label("bannerText").contains("no-such-program cannot be run") && !window->findChild<QDialog*>("profileDialog"));
  profile('"' + QCoreApplication::applicationDirPath() + "/isobar_mock_program\" 3000 range 2000 hang");
  AWAIT(label("provenance") == "Live on Mock GPU" && label("runStatus").contains("5000 launches"));
  snap("trace-live");
  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  AWAIT(label("provenance") == "Recorded on Mock GPU" && label("bannerText").contains("Terminated"));
  EXPECT_EQ(cell("scale", "Count"), "5000");
  EXPECT_THAT(find<QPlainTextEdit>("log")->toPlainText().toStdString(), testing::HasSubstr("5000 launches took"));

  if (!hasGpu()) return;
  profile('"' + QCoreApplication::applicationDirPath() + "/isobar_gpu_program\" 1000000");
  AWAIT(label("provenance").startsWith("Live on NVIDIA"));
  AWAIT(label("provenance").startsWith("Recorded on NVIDIA") && cell("graphStep", "Count") == "1000000");
  snap("trace-gpu");
}
#endif

}  // namespace
}  // namespace isobar::tests
