#include <QAbstractItemView>
#include <QAction>

#include "profiler/capture/capture_file.h"
#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;

constexpr const char* kRecord =
    "isobar run olam --backend openmp --nxp 8 --levels 16 --days 1 --frame-every 12 -o a.isobar";

TEST_F(Window, ASavedRunOpensAsItWas) {
  runFor(2);
  const QImage picture = globe();
  const QString status = label("runStatus");
  useFileDialog(Qt::Key_S, folder / "storm 1.5");
  AWAIT(exists(folder / "storm 1.5.isobar"));
  EXPECT_THAT(runShell(folder, "isobar stats 'storm 1.5.isobar'").output, HasSubstr("96 steps"));

  reopen();
  useFileDialog(Qt::Key_O, folder / "storm 1.5.isobar");
  AWAIT(label("provenance").startsWith("Recorded on") && label("moment") == "Day 2, 00:00");
  EXPECT_EQ(label("runStatus"), status);
  EXPECT_TRUE(cell("columnSolve", "Time").endsWith("s"));
  AWAIT(find<QComboBox>("workload")->count() > 0);
  AWAIT(globe() == picture);
  QTest::keyClick(window.get(), Qt::Key_N, Qt::ControlModifier);
  AWAIT(label("provenance").startsWith("Live on"));
  EXPECT_TRUE(window->windowTitle().contains("NXP 8, 16 levels"));
}

TEST_F(Window, ACaptureGreysOutWhatItLacksAndGivesEachFramesTrueTime) {
  ASSERT_EQ(runShell(folder, kRecord).exitCode, 0);
  useFileDialog(Qt::Key_O, folder / "a.isobar");
  AWAIT(label("moment") == "Day 1, 00:00");
  const QAbstractItemModel& variables = *find<QComboBox>("variable")->model();
  EXPECT_TRUE(variables.index(1, 0).flags() & Qt::ItemIsEnabled);
  EXPECT_FALSE(variables.index(2, 0).flags() & Qt::ItemIsEnabled);
  for (int steps = 0; steps < 10; ++steps) QTest::keyClick(find("scrubber"), Qt::Key_Left);
  AWAIT(label("moment") == "Day 0, 18:00");
  clickButton("run");
  AWAIT(label("moment") == "Day 1, 00:00" && find<QAction>("run")->text() == "Play");
}

TEST_F(Window, ADamagedCaptureSparesTheRunAndACutOneOpens) {
  ASSERT_EQ(runShell(folder, kRecord).exitCode, 0);
  std::string bytes = readFile(folder / "a.isobar");
  writeFile(folder / "cut.isobar", bytes.substr(0, bytes.size() * 4 / 5));
  writeFile(folder / "bad.isobar", bytes.replace(bytes.size() / 2, 8, "damaged!"));
  runFor(1);
  useFileDialog(Qt::Key_O, folder / "bad.isobar");
  AWAIT(label("bannerText").contains("bad.isobar is damaged at byte"));
  EXPECT_TRUE(label("provenance").startsWith("Live on"));
  useFileDialog(Qt::Key_O, folder / "cut.isobar");
  AWAIT(label("bannerText").contains("cut off") && label("moment").startsWith("Day 0, 1"));
}

TEST_F(Window, NamesFromAFileStayText) {
  ASSERT_EQ(runShell(folder, kRecord).exitCode, 0);
  profiler::CaptureWriter writer(folder / "b.isobar", engine::Overwrite::Refuse);
  profiler::readCapture(folder / "a.isobar", [&](wire::Record&& record, double) {
    if (record.has_run()) record.mutable_run()->mutable_device()->set_name("<img src=x>");
    if (record.has_kernel()) record.mutable_kernel()->set_summary("<h1>loud</h1>");
    writer.write(record);
    return true;
  });
  writer.finish();
  useFileDialog(Qt::Key_O, folder / "b.isobar");
  AWAIT(label("kernelNote") == "<h1>loud</h1>");
  for (const char* name : {"kernelNote", "provenance", "runStatus", "bannerText"})
    EXPECT_EQ(find<QLabel>(name)->textFormat(), Qt::PlainText);
  EXPECT_TRUE(find("runStatus")->toolTip().contains("&lt;img"));
  EXPECT_TRUE(
      find<QAbstractItemView>("kernelTable")->model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;h1"));
}

TEST(WindowProgram, TakesAScreenshotOrSaysWhyNot) {
  const ScratchFolder folder;
  const std::string program = "XDG_CONFIG_HOME=$PWD isobar-ui --screenshot a.png ";
  const Outcome unknown = runShell(folder, program + "--set case=hurricane");
  EXPECT_EQ(unknown.exitCode, 2);
  EXPECT_THAT(unknown.errors, HasSubstr("no case 'hurricane'"));
  EXPECT_EQ(runShell(folder, program + "missing.isobar").exitCode, 2);
  EXPECT_FALSE(exists(folder / "a.png"));

  EXPECT_EQ(runShell(folder, program + "--set nxp=8").exitCode, 0);
  EXPECT_GE(QImage(QString::fromStdString(folder / "a.png")).width(), 1280);
  EXPECT_THAT(runShell(folder, program).errors, HasSubstr("already exists"));
  EXPECT_THAT(runShell(folder, "env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM isobar-ui").errors,
              HasSubstr("isobar run olam"));
}

TEST(WindowProgram, LinksNeitherCudaNorQt5) {
  const std::string libraries = runShell(ScratchFolder(), "ldd $(command -v isobar-ui)").output;
  EXPECT_THAT(libraries, HasSubstr("libQt6Widgets"));
  EXPECT_THAT(libraries, testing::Not(testing::ContainsRegex("libcuda|libcupti|libcufft|libnv|libmpi|libQt5")));
  // A static CUDA runtime opens the driver by name.
  const auto opensDriver = [](const char* program) {
    return readFile(programFolder() / program).find("libcuda.so") != std::string::npos;
  };
  EXPECT_FALSE(opensDriver("isobar-ui"));
  EXPECT_EQ(opensDriver("isobar"), ISOBAR_HAS_CUDA == 1);
}

}  // namespace
}  // namespace isobar::tests
