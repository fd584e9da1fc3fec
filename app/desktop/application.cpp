#include "app/desktop/application.h"

#include <malloc.h>

#include <QSettings>
#include <QTimer>
#include <clocale>

#include "engine/core/clock.h"
#include "views/field/open_gl.h"
#include "views/style/theme.h"

namespace isobar::app {

std::unique_ptr<QApplication> makeApplication(int& argc, char** argv) {
  // Each frame takes and frees several megabytes. Kept in the heap, they cost no page faults the next time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  views::prepareOpenGl();
  QCoreApplication::setOrganizationName("isobar");
  QCoreApplication::setApplicationName("isobar-ui");
  QCoreApplication::setApplicationVersion(ISOBAR_VERSION);
  auto application = std::make_unique<QApplication>(argc, argv);
  std::setlocale(LC_NUMERIC, "C");  // Qt has just set the user's, and VTK writes numbers into its shaders.
  QApplication::setApplicationDisplayName("Isobar");
  QApplication::setDesktopFileName("org.isobar.Isobar");
  views::applyTheme(QSettings().value("theme/dark", true).toBool());
  QApplication::setWindowIcon(QIcon(":/icons/isobar.svg"));
  return application;
}

bool runUntil(const std::function<bool()>& isDone, double seconds) {
  QTimer heartbeat;
  heartbeat.start(20);
  for (const std::int64_t startNs = engine::nowNs(); !isDone();) {
    if (engine::secondsSince(startNs) > seconds) return false;
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  return true;
}

}  // namespace isobar::app
