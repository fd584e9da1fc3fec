#include "tests/app/desktop/window_fixture.h"

#include <sched.h>

#include <cstdarg>

#include <qcustomplot.h>

#include "app/desktop/application.h"
#include "tests/support/programs.h"
#include "views/field/globe.h"
#include "views/style/theme.h"

namespace isobar::tests {

void Window::SetUpTestSuite() {
  if (qApp) return;
  static const ScratchFolder kConfiguration;
  setenv("XDG_CONFIG_HOME", kConfiguration.path().c_str(), 1);
  for (const char* shelf : {"XDG_DATA_HOME", "XDG_CACHE_HOME"}) setenv(shelf, kConfiguration.path().c_str(), 1);
  setenv("XDG_RUNTIME_DIR", kConfiguration.path().c_str(), 1);
  setenv("QT_QPA_PLATFORM", "xcb", 1);
  static int argc = 1;
  static std::array<char*, 2> argv{program_invocation_name, nullptr};
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  [[maybe_unused]] static const QApplication* const kApplication = app::makeApplication(argc, argv.data()).release();
}

void Window::SetUp() {
  QSettings().clear();
  std::filesystem::remove_all(std::getenv("XDG_DATA_HOME") + std::string("/isobar"));
  views::applyTheme(true);
  reopen();
}

void Window::reopen() {
  if (window) window->close();
  window.reset();
  window = std::make_unique<app::MainWindow>(app::workerProgram());
  window->show();
  window->activateWindow();
  AWAIT(window->isActiveWindow());
}

void Window::runFor(double days, const std::string& backend, int nxp) {
  wire::Start request;
  request.set_backend(backend);
  request.mutable_settings()->insert({{"nxp", std::to_string(nxp)}, {"levels", "16"}});
  window->controller().setPlayback({.secondsPerDay = 0, .untilDay = days});
  window->controller().start(request, {.days = days});
  const QString end = QString("Day %1, 00:00").arg(days);
  AWAIT(label("moment") == end && label("runStatus").startsWith(end) && find<QAction>("run")->text() == "Run");
  app::runUntil([] { return false; }, 0.2);  // The timeline follows a little behind.
}

QString Window::cell(const QString& kernel, const QString& heading) const {
  const auto* table = find<QTableView>("kernelTable");
  const QAbstractItemModel& rows = *table->model();
  for (const QModelIndex& row : rows.match(rows.index(0, 0), Qt::DisplayRole, kernel, 1, Qt::MatchExactly)) {
    for (int column = 0; column < rows.columnCount(); ++column) {
      if (!table->isColumnHidden(column) && rows.headerData(column, Qt::Horizontal) == heading)
        return row.siblingAtColumn(column).data().toString();
    }
  }
  return {};
}

std::string Window::shown() const {
  QString all;
  for (const QLabel* named : window->findChildren<QLabel*>(QRegularExpression("."))) {
    if (named->isVisible()) all += named->objectName() + ": " + named->text() + "\n";
  }
  return all.toStdString();
}

void Window::clickButton(const char* action) {
  for (QToolButton* button : window->findChildren<QToolButton*>()) {
    if (button->defaultAction() == find<QAction>(action)) return QTest::mouseClick(button, Qt::LeftButton);
  }
  FAIL() << "no button for " << action;
}

void Window::openTab(const QString& title, const char* panel) {
  QTabBar* tabs = find<QTabWidget>(panel)->tabBar();
  for (int index = 0; index < tabs->count(); ++index) {
    if (tabs->tabText(index) == title) QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
  }
  ASSERT_EQ(tabs->tabText(tabs->currentIndex()), title);
}

void Window::clickKernel(const QString& kernel) {
  const auto* table = find<QTableView>("kernelTable");
  const QModelIndexList rows =
      table->model()->match(table->model()->index(0, 0), Qt::DisplayRole, kernel, 1, Qt::MatchExactly);
  ASSERT_FALSE(rows.isEmpty());
  QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(rows.front()).center());
  AWAIT(label("kernelName").startsWith(kernel));
}

void Window::choose(const char* box, const QString& item) {
  auto* combo = find<QComboBox>(box);
  const int wanted = combo->findText(item, Qt::MatchStartsWith);
  ASSERT_GE(wanted, 0) << item.toStdString();
  QTest::keyClick(combo, Qt::Key_F4);
  for (int presses = 0; combo->view()->currentIndex().row() != wanted && presses < combo->count(); ++presses) {
    QTest::keyClick(combo->view(), combo->view()->currentIndex().row() < wanted ? Qt::Key_Down : Qt::Key_Up);
  }
  QTest::keyClick(combo->view(), Qt::Key_Return);
}

void Window::type(const char* field, const QString& text) {
  QWidget* editor = find(field);
  QTest::keyClick(editor, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(editor, text);
  QTest::keyClick(editor, Qt::Key_Return);
}

void Window::useFileDialog(Qt::Key shortcut, const std::filesystem::path& path) {
  QTest::keyClick(window.get(), shortcut, Qt::ControlModifier);
  fillFileDialog(path);
}

void Window::fillFileDialog(const std::filesystem::path& path) {
  AWAIT(window->findChild<QFileDialog*>() != nullptr);
  auto* dialog = window->findChild<QFileDialog*>();
  dialog->activateWindow();
  AWAIT(find("fileNameEdit")->hasFocus());
  QTest::keyClicks(find("fileNameEdit"), QString::fromStdString(path.string()));
  if (QWidget* completions = QApplication::activePopupWidget()) QTest::keyClick(completions, Qt::Key_Escape);
  QTest::keyClick(find("fileNameEdit"), Qt::Key_Return);
  ASSERT_FALSE(dialog->isVisible());
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  window->activateWindow();
  AWAIT(window->isActiveWindow());
}

void Window::snap(const QString& name) const {
  if (!qEnvironmentVariableIsSet("ISOBAR_SCREENSHOTS")) return;
  app::runUntil([] { return false; }, 0.4);
  window->grab().save(qEnvironmentVariable("ISOBAR_SCREENSHOTS") + "/" + name + ".png");
}

bool Window::hasGpu() const { return runShell(folder, "isobar devices").output.find("--gpu") != std::string::npos; }

QImage Window::globe() const {
  QCoreApplication::sendPostedEvents();  // So that the layout has settled.
  auto* view = static_cast<views::Globe*>(find<QOpenGLWidget>("globe"));
  app::runUntil([view] { return view->isSmooth(); }, 30);
  return view->grabFramebuffer();
}

QPoint Window::markInTimeline(QColor colour) const {
  const QImage image = find("timeline")->grab().toImage();
  QPoint best;
  for (int y = 0, widest = 0; y < image.height(); ++y) {
    for (int x = 0, run = 0; x < image.width(); ++x) {
      run = image.pixelColor(x, y) == colour ? run + 1 : 0;
      if (run > widest) best = {x - (widest = run) / 2, y + 3};
    }
  }
  return best;
}

std::pair<double, double> Window::timelineRange() const {
  const QCPRange range = find<QCustomPlot>("timeline")->xAxis->range();
  return {range.lower, range.upper};
}

int Window::timelineX(std::int64_t ns) const { return qRound(find<QCustomPlot>("timeline")->xAxis->coordToPixel(ns)); }

int Window::pointsPlotted(const char* plot, int graph) const {
  const auto* widget = find<QCustomPlot>(plot);
  return widget->isVisible() && graph < widget->graphCount() ? widget->graph(graph)->dataCount() : 0;
}

}  // namespace isobar::tests

#ifdef __SANITIZE_THREAD__
// QProcess starts a child that shares our memory. ThreadSanitizer takes that for a fork, and stops watching this
// thread.
extern "C" int __clone(int (*)(void*), void*, int, void*, ...);
extern "C" int clone(int (*start)(void*), void* stack, int flags, void* argument, ...) noexcept {
  std::va_list rest;
  va_start(rest, argument);
  int* descriptor = va_arg(rest, int*);
  va_end(rest);
  return __clone(start, stack, flags & ~CLONE_VM, argument, descriptor);
}
#endif
