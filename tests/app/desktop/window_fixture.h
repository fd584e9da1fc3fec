#pragma once

// The real window and its real worker, driven with mouse and keys, and judged by what they show.

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QComboBox>
#include <QLabel>

#include "app/desktop/application.h"
#include "app/desktop/main_window.h"
#include "tests/support/scratch.h"

/// Runs the window until a condition holds, or fails the test.
#define AWAIT(condition) \
  ASSERT_TRUE(::isobar::app::runUntil([&] { return condition; }, 30)) << #condition << "\n" << shown()

namespace isobar::tests {

class Window : public testing::Test {
 protected:
  static void SetUpTestSuite();
  void SetUp() override;

  /// Starts a small model flat out, and waits until it has paused at the end of `days`.
  void runFor(double days, const std::string& backend = "openmp", int nxp = 8);
  void reopen();

  template <class Widget = QWidget>
  Widget* find(const char* name) const {
    auto* found = window->findChild<Widget*>(name);
    if (!found) throw std::logic_error(std::string("the window has no ") + name);
    return found;
  }
  QString label(const char* name) const {
    return find<QLabel>(name)->isVisible() ? find<QLabel>(name)->text() : QString();
  }
  /// A cell of the kernel table, by the kernel's name and the column's heading.
  QString cell(const QString& kernel, const QString& heading) const;
  /// What the labels say, for a failure's message.
  std::string shown() const;

  void clickButton(const char* action);
  void openTab(const QString& title, const char* panel = "analysis");
  void clickKernel(const QString& kernel);
  void choose(const char* box, const QString& item);
  void type(const char* field, const QString& text);
  /// Types a path into the file dialog that a shortcut opens.
  void useFileDialog(Qt::Key shortcut, const std::filesystem::path& path);
  void fillFileDialog(const std::filesystem::path& path);

  /// Saves a picture of the window if ISOBAR_SCREENSHOTS names a folder, for a person to look over.
  void snap(const QString& name) const;
  bool hasGpu() const;

  QImage globe() const;
  /// The middle of the widest mark of a colour in the timeline; null if there is none.
  QPoint markInTimeline(QColor colour) const;
  /// Its visible range, in nanoseconds.
  std::pair<double, double> timelineRange() const;
  int timelineX(std::int64_t ns) const;
  int pointsPlotted(const char* plot, int graph) const;

  ScratchFolder folder;
  std::unique_ptr<app::MainWindow> window;
};

}  // namespace isobar::tests
