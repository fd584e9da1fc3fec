#include <QAbstractButton>
#include <QAbstractSlider>
#include <QDialog>
#include <QListWidget>
#include <QSpinBox>
#include <QTreeWidget>

#include "tests/app/desktop/lesson_fixture.h"
#include "tests/app/desktop/monkey.h"
#include "tests/support/programs.h"

namespace isobar::tests {
namespace {

TEST_F(Window, ADemoOfOnesOwnRunHasWorkingSlidersAndSweeps) {
  runFor(1);
  const auto exact = window->model().recording().frames().nearest({0, 0}, 48);
  useFileDialog(Qt::Key_D, folder / "mine.isobar");
  AWAIT(exists(folder / "mine.isobar"));
  EXPECT_EQ(window->model().recording().status().step(), 48);
  window->documents().open({(folder / "mine.isobar").c_str()});
  AWAIT(label("provenance").startsWith("Recorded on"));
  const profiler::Recording& recording = window->model().recording();
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    EXPECT_TRUE(profiler::sameShape(kernel.current().shape(), kernel.default_shape()));
    for (const wire::ShapeOption& stop : kernel.along_x())
      EXPECT_TRUE(recording.canRecall(kernel.name(), stop.shape())
                  && recording.findings().trial(kernel.name(), stop.shape()));
  }
  const auto before = timelineRange();
  QTest::keyClick(find("sliderX"), Qt::Key_Left);
  AWAIT(find<QSpinBox>("boxX")->value() == 128 && label("kernelTime").contains("the default's time")
        && timelineRange() != before);
  EXPECT_THAT(recording.frames().nearest({0, 0}, 48)->values(),
              testing::Pointwise(testing::FloatNear(0.04), exact->values()));
  EXPECT_THAT(runShell(folder, "isobar compare mine.isobar mine.isobar").output, testing::HasSubstr("rounded"));
}

TEST_F(Window, WithNoGpuTheRecordedStormIsOneClickAway) {
  if (hasGpu()) GTEST_SKIP() << "There is a GPU.";
  window->offerRecordedGpu();
  runFor(1);
  QTest::mouseClick(find("bannerAction"), Qt::LeftButton);
  AWAIT(label("provenance").startsWith("Recorded on NVIDIA") && window->isSettled()
        && label("kernelAchieved").contains('%'));
  snap("recorded");
}

TEST_F(Window, TheStartPageOpensCasesLessonsAndRecentFiles) {
  runFor(1);
  useFileDialog(Qt::Key_S, folder / "kept.isobar");
  AWAIT(!app::recentFiles().isEmpty());
  const auto pick = [&](const char* name, const QString& title) {
    QTest::keyClick(window.get(), Qt::Key_G, Qt::ControlModifier);
    snap("start");
    auto* list = find<QListWidget>(name);
    ASSERT_TRUE(list->isVisible());
    list->setCurrentItem(list->findItems(title, Qt::MatchStartsWith).value(0));
    QTest::keyClick(list, Qt::Key_Return);
    EXPECT_FALSE(list->isVisible());
  };
  pick("cases", "williamson-5");
  AWAIT(window->windowTitle().startsWith("williamson-5"));
  pick("recentFiles", "kept.isobar");
  AWAIT(window->windowTitle().startsWith("kept.isobar"));
  pick("lessons", "How CPU");
  EXPECT_EQ(std::ranges::count(QApplication::topLevelWidgets(), "How CPU and GPU talk", &QWidget::windowTitle), 1);
}

TEST_F(Window, SettingsAndShapesAreUndoneAndRedone) {
  runFor(1);
  EXPECT_FALSE(find<QAction>("undo")->isEnabled());
  const auto shows = [&](const char* nxp, int tile) {
    return window->model().isLive() && window->windowTitle().contains(nxp) && find<QSpinBox>("boxX")->value() == tile
           && window->model().isQuiet();
  };
  for (const int tile : {128, 64}) {
    QTest::keyClick(find("sliderX"), Qt::Key_Left);
    AWAIT(shows("NXP 8", tile));
  }
  type("nxp", "5");
  AWAIT(shows("NXP 5", 256));
  const auto press = [&](Qt::Key key) { QTest::keyClick(window.get(), key, Qt::ControlModifier); };
  press(Qt::Key_Z);
  AWAIT(shows("NXP 8", 64));
  while (find<QAction>("undo")->isEnabled()) press(Qt::Key_Z);
  AWAIT(shows("NXP 8", 256));
  while (find<QAction>("redo")->isEnabled()) press(Qt::Key_Y);
  AWAIT(shows("NXP 5", 256));
}

TEST_F(Lessons, EveryControlHasANameAndEveryKeyIsListedOnce) {
  runFor(1);
  QTest::keyClick(window.get(), Qt::Key_F1);
  AWAIT(window->findChild<QTreeWidget*>("shortcutTable"));
  snap("keys");
  QStringList keys;
  for (const QAction* action : window->findChildren<QAction*>()) {
    if (action->shortcut().isEmpty()) continue;
    keys << action->shortcut().toString();
    EXPECT_FALSE(find<QTreeWidget>("shortcutTable")
                     ->findItems(keys.back(), Qt::MatchContains | Qt::MatchRecursive, 1)
                     .isEmpty());
  }
  EXPECT_EQ(keys.removeDuplicates(), 0);
  find<QDialog>("shortcuts")->reject();
  open("storm");
  for (const QWidget* top : std::initializer_list<QWidget*>{window.get(), lesson}) {
    for (const QWidget* control : top->findChildren<QWidget*>()) {
      const auto* button = qobject_cast<const QAbstractButton*>(control);
      const bool takesInput =
          qobject_cast<const QComboBox*>(control) || qobject_cast<const QAbstractSpinBox*>(control)
          || control->inherits("QSlider") || control->inherits("QCustomPlot")
          || (button && control->focusPolicy() != Qt::NoFocus && control->objectName() != "bannerAction"
              && !control->objectName().startsWith("qt_") && !control->parent()->inherits("QTabBar"));
      EXPECT_TRUE(!takesInput || !control->accessibleName().isEmpty() || (button && !button->text().isEmpty()))
          << control->metaObject()->className() << " " << control->objectName().toStdString() << " in "
          << control->parent()->metaObject()->className();
    }
  }
}

TEST_F(Window, SurvivesRandomActions) {
  runFor(1, "openmp", 4);
  runMonkey(*window, 1, 400);
  window->controller().place({});
  runFor(2, "openmp", 6);
}

}  // namespace
}  // namespace isobar::tests
