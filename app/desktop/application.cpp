#include "app/desktop/application.h"

#include <malloc.h>

#include <QSettings>
#include <clocale>

#include "views/field/globe.h"
#include "views/style/theme.h"

namespace isobar::app {

std::unique_ptr<QApplication> makeApplication(int& argc, char** argv) {
  // Each frame takes and frees several megabytes. Kept in the heap, they cost no page faults the next time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  views::Globe::chooseSurfaceFormat();
  QCoreApplication::setOrganizationName("isobar");
  QCoreApplication::setApplicationName("isobar-ui");
  QCoreApplication::setApplicationVersion(ISOBAR_VERSION);
  auto application = std::make_unique<QApplication>(argc, argv);
  std::setlocale(LC_NUMERIC, "C");  // Qt has just set the user's, and VTK writes numbers into its shaders.
  QApplication::setApplicationDisplayName("Isobar");
  views::applyTheme(QSettings().value("theme/dark", true).toBool());
  QApplication::setWindowIcon(QIcon(":/icons/isobar.svg"));
  return application;
}

}  // namespace isobar::app
