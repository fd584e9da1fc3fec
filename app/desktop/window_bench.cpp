#include "app/desktop/window_bench.h"

#include <unistd.h>

#include <QCoreApplication>
#include <QFile>
#include <QJsonArray>
#include <QLabel>
#include <QMouseEvent>
#include <QSpinBox>

#include "app/desktop/main_window.h"
#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "views/field/globe.h"
#include "views/kernels/shape_slider.h"

namespace isobar::app {
namespace {

/// When this process began, before its libraries were loaded, on the clock of nowNs.
std::int64_t processStartNs() {
  QFile stat("/proc/self/stat");
  stat.open(QIODevice::ReadOnly);
  const QByteArray line = stat.readAll();
  const double startSeconds =
      line.mid(line.lastIndexOf(')') + 2).split(' ').value(19).toDouble() / sysconf(_SC_CLK_TCK);
  timespec sinceBoot{};
  clock_gettime(CLOCK_BOOTTIME, &sinceBoot);
  return engine::nowNs() - std::llround(1e9 * (sinceBoot.tv_sec - startSeconds) + sinceBoot.tv_nsec);
}

class WindowBench : public QObject {
 public:
  explicit WindowBench(MainWindow& window)
      : window_(window),
        globe_(*static_cast<views::Globe*>(window.findChild<QOpenGLWidget*>("globe"))),
        slider_(*window.findChild<views::ShapeSlider*>("sliderX")) {
    // Qt composes the whole window through OpenGL, so this signal follows a change to any widget in it.
    connect(&globe_, &QOpenGLWidget::frameSwapped, this, [this] {
      ++swaps_;
      if (globe_.frame() && std::exchange(lastStep_, globe_.frame()->step()) != globe_.frame()->step()) ++frames_;
    });
  }

  QJsonObject run() {
    const std::int64_t launchedNs = processStartNs();
    await([&] { return frames_ > 0; }, "first picture");
    add("first picture", "s", engine::secondsSince(launchedNs));
    const std::int64_t startNs = engine::nowNs();
    await([&] { return !window_.controller().isPlaying(); }, "end of the run", 1800);
    add("frames of the running model", "1/s", (frames_ - 1) / engine::secondsSince(startNs));
    add("launch to the end of the run", "s", engine::secondsSince(launchedNs));

    window_.controller().setPlaying(true);
    moveSlider();
    window_.controller().setPlaying(false);
    return {{"device", window_.model().provenance()},
            {"run", QString::fromStdString(window_.model().recording().run().title())},
            {"results", results_}};
  }

 private:
  void add(const QString& name, const char* unit, double value) {
    results_.append(QJsonObject{{"name", name}, {"unit", unit}, {"ours", value}});
  }

  static void await(const std::function<bool()>& isDone, const char* what, double seconds = 120) {
    if (!runUntil(isDone, seconds)) throw engine::RunError(std::string("The window never showed the ") + what + ".");
  }

  void click(int stop) {
    const QPointF at = slider_.positionOf(stop);
    for (const auto type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) {
      QMouseEvent event(type, at, slider_.mapToGlobal(at), Qt::LeftButton,
                        type == QEvent::MouseButtonPress ? Qt::LeftButton : Qt::NoButton, {});
      QCoreApplication::sendEvent(&slider_, &event);
    }
  }

  /// Waits until a label has a figure for a block size, and the window has been drawn with it.
  void awaitFigure(const char* labelName, int size) {
    const auto* label = window_.findChild<QLabel*>(labelName);
    const auto* box = window_.findChild<QSpinBox*>("boxX");
    await([&] { return box->value() == size && label->text().front().isDigit(); }, "slider's answer");
    await([&, before = swaps_] { return swaps_ > before; }, "slider's answer");
  }

  void moveSlider() {
    const views::RunModel& model = window_.model();
    const auto hasCounters = [&] { return model.isGpu() && model.recording().findings().whyNoCounters().empty(); };
    await([&] { return !hasCounters() || window_.findChild<QLabel*>("kernelAchieved")->text().front().isDigit(); },
          "first counters");
    std::vector<double> toTime;
    std::vector<double> toCounters;
    const int first = slider_.value();
    for (int stop = slider_.maximum(); stop >= 0; --stop) {
      const wire::ShapeOption option = slider_.stops()[stop];
      if (stop == first || !option.refusal().empty() || option.shape().x() < 32) continue;
      runUntil([] { return false; }, 0.15);
      const std::int64_t startNs = engine::nowNs();
      click(stop);
      awaitFigure("kernelTime", option.shape().x());
      toTime.push_back(1e3 * engine::secondsSince(startNs));
      if (!hasCounters()) continue;
      awaitFigure("kernelAchieved", option.shape().x());
      toCounters.push_back(1e3 * engine::secondsSince(startNs));
    }
    for (auto& [name, times] :
         {std::pair{"slider to kernel time", toTime}, {"slider to achieved occupancy", toCounters}}) {
      if (times.empty()) continue;
      std::vector<double> sorted = times;
      std::ranges::sort(sorted);
      add(QString("%1, median of %2").arg(name).arg(sorted.size()), "ms", sorted[sorted.size() / 2]);
      add(QString("%1, slowest").arg(name), "ms", sorted.back());
    }
  }

  MainWindow& window_;
  views::Globe& globe_;
  views::ShapeSlider& slider_;
  int swaps_ = 0;
  int frames_ = 0;
  std::int64_t lastStep_ = -1;
  QJsonArray results_;
};

}  // namespace

bool runUntil(const std::function<bool()>& isDone, double seconds) {
  QTimer heartbeat;
  heartbeat.start(20);
  for (const std::int64_t startNs = engine::nowNs(); !isDone();) {
    if (engine::secondsSince(startNs) > seconds) return false;
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  return true;
}

QJsonObject benchWindow(MainWindow& window) { return WindowBench(window).run(); }

}  // namespace isobar::app
