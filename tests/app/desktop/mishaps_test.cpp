// The window with no OpenGL, in another locale, on a failing disk, and killed.

#include <QAction>

#include "tests/app/desktop/window_fixture.h"
#include "tests/support/killing.h"
#include "views/style/decimal_box.h"

namespace isobar::tests {
namespace {

TEST(WindowProgram, AfterKill9NoWorkerRemainsAndItStartsAgain) {
  const ScratchFolder folder;
  std::mt19937 random(9);
  const std::string program = "XDG_CONFIG_HOME=$PWD isobar-ui --size 1280x720 ";
  const std::string picture = "--set nxp=8 --days 1 --force --screenshot a.png";
  const std::array<std::string, 4> jobs{"--set nxp=24 --days 999", picture, "--set nxp=8 --ranks 2 --days 999",
                                        "--lesson fft --live --page 3"};
  for (int kill = 0; kill < killsWanted(); ++kill) {
    killAfter(folder, program + jobs[kill % jobs.size()], std::uniform_real_distribution(0.1, 2.5)(random));
    EXPECT_EQ(exists(folder / "a.png"), !QImage(QString::fromStdString(folder / "a.png")).isNull());
  }
  EXPECT_EQ(runShell(folder, program + picture).exitCode, 0);
}

TEST(WindowProgram, WithNoOpenGlItShowsAllButTheMap) {
  const ScratchFolder folder;
  EXPECT_THAT(runShell(folder, "isobar-ui --opengl").output, testing::HasSubstr(", OpenGL "));
  for (const char* vendor : {"libGLX_mesa.so.0", "libGLX_indirect.so.0", "libGLX_nvidia.so.0"})
    writeFile(folder / vendor, "");
  for (const std::string lack :
       {"QT_XCB_GL_INTEGRATION=none", "MESA_GL_VERSION_OVERRIDE=2.1", "LIBGL_DRIVERS_PATH=/nowhere",
        "QT_XCB_GL_INTEGRATION=xcb_egl", "LD_LIBRARY_PATH=$PWD"}) {
    const std::string without = "XDG_CONFIG_HOME=$PWD __GLX_VENDOR_LIBRARY_NAME=mesa " + lack;
    EXPECT_THAT(runShell(folder, without + " isobar doctor").output,
                testing::ContainsRegex("OpenGL +failed +The map needs OpenGL 3.2.*Install Mesa"))
        << lack;
    const Outcome outcome = runShell(folder, without + " isobar-ui --set nxp=8 --days 1 --force --screenshot a.png");
    ASSERT_EQ(outcome.exitCode, 0) << lack << outcome.errors;
    const QImage picture(QString::fromStdString(folder / "a.png"));
    EXPECT_GT(picture.convertToFormat(QImage::Format_Indexed8).colorCount(), 50) << lack;
  }
}

TEST_F(Window, APointOrACommaIsADecimalMarkInAnyLocale) {
  for (const QLocale::Language language : {QLocale::German, QLocale::C, QLocale::English}) {
    QLocale::setDefault(language);
    for (const char* typed : {"2.5", "2,5"}) {
      views::DecimalBox box;
      box.setMaximum(99999);
      box.selectAll();
      QTest::keyClicks(&box, typed);
      EXPECT_EQ(box.value(), 2.5) << typed;
    }
  }
  QLocale::setDefault(QLocale::system());
}

TEST_F(Window, ItStaysOpenIfASaveFailsAsItCloses) {
  runFor(1);
  useFileDialog(Qt::Key_S, "/proc/a.isobar");
  const bool hasFailedAlready = window->banner().showsProblem();
  EXPECT_EQ(window->close(), hasFailedAlready);
  EXPECT_THAT(window->banner().text().toStdString(), testing::HasSubstr("Cannot write /proc/a.isobar"));
}

TEST_F(Window, AnExportKeepsAnyEndingThatItsDialogOffers) {
  runFor(1);
  for (const char* name : {"t.json", "t.json.gz", "t.csv"}) {
    find<QAction>("exportTimeline")->trigger();
    fillFileDialog(folder / name);
    AWAIT(exists(folder / name));
  }
}

}  // namespace
}  // namespace isobar::tests
