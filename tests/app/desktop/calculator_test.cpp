#include <QDockWidget>
#include <QHelpEvent>
#include <QSpinBox>
#include <QTabBar>
#include <QToolTip>

#include "profiler/occupancy/architecture.h"
#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"
#include "views/style/theme.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class Calculator : public Window {
 protected:
  void SetUp() override {
    Window::SetUp();
    openTab("Calculator");
    AWAIT(!find("firstMultiprocessor")->visibleRegion().isEmpty());
  }

  void openGpuCapture() {
    useFileDialog(Qt::Key_O, (tests::storedFolder() / "gpu-run.isobar").c_str());
    AWAIT(label("kernelName") == "columnSolve");
  }

  /// Gives the window a live GPU run of one kernel, as a worker's records would.
  void announceGpuRun(const std::string& capability) {
    wire::Record record;
    record.mutable_run()->mutable_device()->set_backend("cuda");
    record.mutable_run()->mutable_device()->set_architecture(capability);
    emit window->controller().worker().received(record);
    announceShape(32, 4);
  }

  void announceShape(int x, int y) {
    wire::Record record;
    wire::KernelInfo& kernel = *record.mutable_kernel();
    kernel.set_name("stencil");
    kernel.set_registers(40);
    kernel.mutable_current()->mutable_shape()->set_x(x);
    kernel.mutable_current()->mutable_shape()->set_y(y);
    kernel.mutable_current()->set_shared_bytes(8 * x * y);
    emit window->controller().worker().received(record);
    AWAIT(label("kernelLaunch").contains(QString("%1.0 KiB").arg(x * y / 128)));
  }

  void enter(int threads, int registers, int sharedBytes) {
    type("calculatorThreads", QString::number(threads));
    type("calculatorRegisters", QString::number(registers));
    type("calculatorShared", QString::number(sharedBytes));
  }

  std::array<int, 3> inputs() const {
    return {find<QSpinBox>("calculatorThreads")->value(), find<QSpinBox>("calculatorRegisters")->value(),
            find<QSpinBox>("calculatorShared")->value()};
  }

  std::string result(const std::string& side) const {
    return (label((side + "Occupancy").c_str()) + " " + label((side + "Verdict").c_str())).toStdString();
  }

  std::string generation(const char* box) const { return find<QComboBox>(box)->currentText().toStdString(); }

  /// The tooltips met on the way down the middle of a drawing.
  std::string tooltips(const char* name) const {
    QWidget* drawing = find(name);
    QStringList tips;
    for (QPoint point(drawing->width() / 2, drawing->height() / 8); point.y() < drawing->height(); point.ry() += 8) {
      QHelpEvent hover(QEvent::ToolTip, point, drawing->mapToGlobal(point));
      QCoreApplication::sendEvent(drawing, &hover);
      if (!tips.contains(QToolTip::text())) tips << QToolTip::text();
    }
    QToolTip::hideText();
    return tips.join('\n').toStdString();
  }

  /// The bounds of the pixels of a colour in a drawing.
  QRect extentOf(QColor colour, const char* name) const {
    const QImage image = find(name)->grab().toImage();
    QRect extent;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        if (image.pixel(x, y) == colour.rgb()) extent |= QRect(x, y, 1, 1);
      }
    }
    return extent;
  }
};

TEST_F(Calculator, ShowsAnExampleWithNoRunAndOnACpu) {
  EXPECT_EQ(result("first"), "100.0% Limited by warp slots");
  runFor(1);
  EXPECT_EQ(inputs(), (std::array{256, 16, 4096}));
  EXPECT_EQ(generation("firstGeneration"), "Hopper (9.0)");
  EXPECT_EQ(generation("secondGeneration"), "G80 (1.0)");
  EXPECT_EQ(result("second"), "66.7% Limited by registers");  // 8192 / (256 x 16) = 2 blocks, of 8 warps in 24.

  enter(64, 8, 0);
  EXPECT_EQ(result("second"), "66.7% Limited by block slots");
  QTest::mouseClick(find("calculatorFollow"), Qt::LeftButton);
  EXPECT_EQ(inputs(), (std::array{256, 16, 4096}));
}

TEST_F(Calculator, AgreesWithEveryKernelOfARecordedGpuRun) {
  openGpuCapture();
  const profiler::Recording& recording = window->model().recording();
  ASSERT_GT(recording.kernels().size(), 1);
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    clickKernel(QString::fromStdString(kernel.name()));
    EXPECT_EQ(inputs()[1], kernel.registers());
    EXPECT_EQ(label("firstOccupancy"), label("kernelTheoretical").section(',', 0, 0)) << kernel.name();
    EXPECT_FALSE(extentOf(views::kernelColour(recording, kernel.name()), "firstMultiprocessor").isNull());
  }
}

TEST_F(Calculator, FollowsTheShapeUntilEditedAndAgainWhenAsked) {
  announceGpuRun("9.0");
  EXPECT_EQ(inputs(), (std::array{128, 40, 1024}));
  EXPECT_FALSE(find("calculatorFollow")->isEnabled());
  announceShape(64, 4);
  EXPECT_EQ(inputs(), (std::array{256, 40, 2048}));

  type("calculatorRegisters", "64");
  announceShape(128, 4);
  EXPECT_EQ(inputs(), (std::array{256, 64, 2048}));
  EXPECT_EQ(result("first"), "50.0% Limited by registers");
  QTest::mouseClick(find("calculatorFollow"), Qt::LeftButton);
  EXPECT_EQ(inputs(), (std::array{512, 40, 4096}));
}

TEST_F(Calculator, TakesTheGpusGenerationUntilOneIsChosen) {
  announceGpuRun("8.7");
  AWAIT(generation("firstGeneration") == "Ampere (8.6)");
  choose("firstGeneration", "Fermi");
  openGpuCapture();
  EXPECT_EQ(generation("firstGeneration"), "Fermi (2.0)");
}

TEST_F(Calculator, ArrowKeysGoToWholeWarps) {
  type("calculatorThreads", "100");
  QTest::keyClick(find("calculatorThreads"), Qt::Key_Up);
  EXPECT_EQ(inputs()[0], 128);
  type("calculatorThreads", "100");
  QTest::keyClick(find("calculatorThreads"), Qt::Key_Down);
  EXPECT_EQ(inputs()[0], 96);
}

TEST_F(Calculator, SaysWhyALaunchCannotRunOnOneSideOnly) {
  enter(1024, 16, 0);
  EXPECT_EQ(label("secondRefusal"), "A block holds at most 512 threads here, not 1,024.");
  EXPECT_EQ(result("second"), "– Cannot run");
  EXPECT_EQ(result("first"), "100.0% Limited by warp slots");
  enter(512, 17, 0);
  EXPECT_EQ(label("secondRefusal"), "512 threads at 17 registers each do not fit in a file of 8,192.");
  enter(96, 80, 0);  // 7,680 registers, but 3 warps count as 4.
  EXPECT_TRUE(label("secondRefusal").startsWith("Once rounded up, 96 threads"));
  enter(96, 8, 16385);
  EXPECT_EQ(label("secondRefusal"), "A block has at most 16,384 bytes of shared memory here, not 16,385.");
  enter(96, 8, 16384);
  EXPECT_FALSE(find("secondRefusal")->isVisible());
}

TEST_F(Calculator, TheMarkMovesToTheLimitInBothThemes) {
  for (const bool isDark : {true, false}) {
    views::applyTheme(isDark);
    QCoreApplication::processEvents();
    const QColor warning = window->palette().color(QPalette::LinkVisited);
    int above = 0;
    // G80 runs out of warps, blocks, registers and shared memory in turn: the order of the drawing's rows.
    for (const auto& [threads, registers, shared] : {std::array{256, 4, 0}, {32, 4, 0}, {64, 32, 0}, {64, 4, 8192}}) {
      enter(threads, registers, shared);
      const QRect mark = extentOf(warning, "secondMultiprocessor");
      EXPECT_GT(mark.top(), above);
      above = mark.bottom();
    }
  }
}

TEST_F(Calculator, ExplainsItsArithmeticAndOwnsUpToUnconfirmedFigures) {
  enter(256, 25, 1000);
  EXPECT_THAT(tooltips("secondMultiprocessor"), HasSubstr("Special function units: 2 (unconfirmed)"));
  const std::string hopper = tooltips("firstMultiprocessor");
  EXPECT_THAT(hopper, HasSubstr("asks for 1,000 bytes and is given 2,048 bytes"));
  EXPECT_THAT(hopper, Not(HasSubstr("unconfirmed")));

  choose("secondGeneration", "AMD GCN");
  EXPECT_EQ(result("second"), "90.0% Limited by VGPRs");
  EXPECT_EQ(find("secondMultiprocessor")->accessibleDescription(),
            "A compute unit holds 9 workgroups: 36 of its 40 waves. Limited by VGPRs.");
  const std::string gcn = tooltips("secondMultiprocessor");
  EXPECT_THAT(gcn, HasSubstr("LDS is given out is unconfirmed"));
  EXPECT_THAT(gcn, Not(HasSubstr("cores")));
}

TEST_F(Calculator, DrawsEveryGenerationInASmallDock) {
  QWidget* calculator = find("calculator");
  for (const QSize size : {QSize(1700, 950), QSize(480, 230)}) {  // Lettering that grew must shrink again.
    calculator->setFixedSize(size);
    QCoreApplication::processEvents();
  }
  enter(256, 8, 0);  // "100.0%" on both sides is the widest that the headings get.
  QCoreApplication::processEvents();
  EXPECT_LE(calculator->minimumSizeHint().width(), 480);
  EXPECT_LE(calculator->minimumSizeHint().height(), 230);
  announceGpuRun("9.0");
  const QColor colour = views::kernelColour(window->model().recording(), "stencil");
  auto* chooser = find<QComboBox>("secondGeneration");
  for (const auto table : {profiler::architectures(), profiler::amdArchitectures()}) {
    for (const profiler::Architecture& sm : table) {
      EXPECT_EQ(chooser->currentData().toString().toStdString(), sm.name());
      EXPECT_FALSE(extentOf(colour, "secondMultiprocessor").isNull()) << sm.name();
      QTest::keyClick(chooser, Qt::Key_Down);
    }
  }
}

}  // namespace
}  // namespace isobar::tests
