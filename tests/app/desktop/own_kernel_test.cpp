#include <Qsci/qsciscintilla.h>

#include "tests/app/desktop/window_fixture.h"
#include "tests/support/programs.h"
#include "views/source/source_panel.h"

namespace isobar::tests {
namespace {

QsciScintilla& editorOf(QWidget* widget) { return *static_cast<QsciScintilla*>(widget); }

TEST_F(Window, TheSourceTabShowsTheSelectedKernelsFormula) {
  runFor(1);
  openTab("Source");
  clickKernel("winds");
  const QsciScintilla& viewer = editorOf(find("sourceViewer"));
  EXPECT_TRUE(viewer.isReadOnly());
  EXPECT_TRUE(viewer.text(viewer.firstVisibleLine() + 2).contains("windOnCell("));
  snap("source");
}

#if ISOBAR_HAS_CUDA
TEST_F(Window, ANewKernelIsDraftedEditedAndCompiled) {
  writeFile(folder / "saxpy.cu",
            "// caf\xe9\n__global__ void saxpy(float* y, const float* x, float a, int n) {\n"
            "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) y[i] += a * x[i]\n}\n");
  useFileDialog(Qt::Key_J, folder / "saxpy.cu");
  AWAIT(label("buildReport").startsWith("saxpy.cu(5): error"));
  EXPECT_THAT(readFile(folder / "saxpy.toml"), testing::HasSubstr("kernel = \"saxpy\""));
  QsciScintilla& editor = editorOf(find("saxpy.cu"));
  EXPECT_TRUE(editor.annotation(4).contains("expected a \";\""));
  snap("editor");

  editor.setCursorPosition(3, 0);
  QTest::keyClick(&editor, Qt::Key_End);
  QTest::keyClicks(&editor, ";");
  QTest::mouseClick(find("saveSource"), Qt::LeftButton);
  AWAIT(label("buildReport").contains("registers, 0 B spilled"));
  EXPECT_THAT(readFile(folder / "saxpy.cu"),
              testing::AllOf(testing::StartsWith("// caf\xe9\n"), testing::HasSubstr("x[i];")));
  EXPECT_TRUE(editor.annotation(4).isEmpty());
  choose("sourceFile", "PTX");
  EXPECT_TRUE(editorOf(find("sourceViewer")).text().contains("fma.rn.f32"));
  AWAIT(hasGpu() ? pointsPlotted("curvePlots", 0) == 4096 : label("bannerText").contains("only on an NVIDIA GPU"));

  // What another editor has saved is replaced only on a second try.
  editor.append("// Ours\n");
  last_write_time(folder / "saxpy.cu", last_write_time(folder / "saxpy.cu") + std::chrono::seconds(5));
  QTest::mouseClick(find("saveSource"), Qt::LeftButton);
  EXPECT_TRUE(label("buildReport").startsWith("Another program has changed saxpy.cu"));

  const ScratchFolder mine;
  find<views::SourcePanel>("source")->runCopyIn(QString::fromStdString(mine.path()));
  EXPECT_THAT(readFile(mine / "saxpy.cu"), testing::EndsWith("// Ours\n"));
  EXPECT_THAT(readFile(folder / "saxpy.cu"), testing::EndsWith("}\n"));
  AWAIT(window->model().build() && window->model().build()->source_path() == mine / "saxpy.cu");
}
#endif

TEST_F(Window, OnAGpuAnExampleIsDrawnTunedAndSavedWithoutItsPath) {
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU.";
  useFileDialog(Qt::Key_K, std::filesystem::canonical(exampleKernel("transpose.toml")));
  AWAIT(cell("transpose", "Time").endsWith("s") && find("curvePlots")->isVisible());
  openTab("Sweep");
  choose("sweepDown", "by block y");
  QTest::mouseClick(find("tuneAll"), Qt::LeftButton);
  AWAIT(label("verdict").contains("will use them") && label("kernelName") == "transpose (tuned)");
  EXPECT_EQ(find<QComboBox>("PAD")->currentText(), "1");
  snap("own-kernel");
  openTab("SM map");
  AWAIT(label("blockMapSummary").contains("blocks in"));
  EXPECT_EQ(window->model().recording().run().settings().at("file"), "transpose.toml");
}

}  // namespace
}  // namespace isobar::tests
