// Run by `./dev validate`, since they are long.

#include <malloc.h>
#include <unistd.h>

#include "tests/app/desktop/monkey.h"
#include "tests/app/desktop/window_fixture.h"

namespace isobar::tests {
namespace {

double residentMebibytes(qint64 process) {
  std::istringstream pages(readFile("/proc/" + std::to_string(process) + "/statm"));
  double size = 0;
  double resident = 0;
  pages >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 0x1p20;
}

TEST_F(Window, SurvivesTenThousandRandomActions) {
  // A worker's report would otherwise go to the window's Log.
  for (const char* options : {"ASAN_OPTIONS", "UBSAN_OPTIONS"})
    qputenv(options, "detect_leaks=0:log_path=" + QByteArray((folder / "report").c_str()));
  runFor(1, "openmp", 4);
  const int kills = runMonkey(*window, qEnvironmentVariableIntValue("ISOBAR_SEED"), 10000);
  std::printf("%d workers were killed\n", kills);
  EXPECT_GT(kills, 10);
  window->controller().place({});
  runFor(2, "openmp", 6);
  for (const auto& report : std::filesystem::directory_iterator(folder.path())) ADD_FAILURE() << readFile(report);
}

/// The window's store of events fills and halves, so the peaks of two long stretches are compared.
TEST_F(Window, HoldsItsMemoryThroughAnHour) {
  wire::Start request;
  request.mutable_settings()->insert({{"case", "held-suarez"}, {"nxp", "4"}, {"levels", "10"}});
  window->controller().start(request, {.days = 99999});
  AWAIT(window->controller().isPlaying());
  window->controller().setPlayback({.secondsPerDay = 0.1, .untilDay = 99999});
  std::array<std::array<double, 2>, 6> peaks{};
  for (auto& [ofWindow, ofWorker] : peaks) {
    for (int sample = 0; sample < 600; ++sample) {
      app::runUntil([] { return false; }, 1);
      ofWindow = std::max(ofWindow, residentMebibytes(getpid()));
      ofWorker = std::max(ofWorker, residentMebibytes(window->controller().worker().processId()));
    }
    ASSERT_TRUE(window->controller().isPlaying()) << shown();
    std::printf("step %ld: window %.1f MiB, of which %.1f are allocated; worker %.1f MiB\n",
                window->model().recording().status().step(), ofWindow,
                static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 0x1p20, ofWorker);
    std::fflush(stdout);
  }
  EXPECT_GT(window->model().recording().events().dropped(), 0);
  for (const int program : {0, 1})
    EXPECT_LT(std::max(peaks[4][program], peaks[5][program]), 1.05 * std::max(peaks[1][program], peaks[2][program]));
}

}  // namespace
}  // namespace isobar::tests
