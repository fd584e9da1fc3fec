#include "app/desktop/window_bench.h"

#include <unistd.h>

#include <QCoreApplication>
#include <QFile>
#include <QJsonArray>
#include <QLabel>
#include <QMouseEvent>
#include <QSpinBox>

#include "app/desktop/application.h"
#include "app/desktop/lesson_window.h"
#include "app/desktop/main_window.h"
#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "views/field/field_panel.h"
#include "views/field/globe.h"
#include "views/kernels/shape_slider.h"

namespace isobar::app {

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

namespace {

class WindowBench : public QObject {
 public:
  explicit WindowBench(MainWindow& window)
      : window_(window),
        field_(*window.findChild<views::FieldPanel*>()),
        globe_(*window.findChild<views::Globe*>()),
        slider_(*window.findChild<views::ShapeSlider*>("sliderX")) {
    // Qt composes the whole window through OpenGL, so this signal follows a change to any widget in it.
    connect(&globe_, &QOpenGLWidget::frameSwapped, this, [this] {
      ++swaps_;
      const views::Scene& scene = globe_.scene();
      if (scene.colours.surface && std::exchange(lastStep_, scene.step) != scene.step) ++frames_;
    });
  }

  QJsonObject run() {
    const std::int64_t launchedNs = processStartNs();
    await([&] { return frames_ > 0; }, "first picture");
    add("first picture", "s", engine::secondsSince(launchedNs));
    const std::int64_t startNs = engine::nowNs();
    const profiler::Recording& recording = window_.model().recording();
    // The run stands still once, while the first counters are read. The rate is that of what follows.
    const auto hasEnded = [&] { return !window_.controller().isPlaying(); };
    await([&] { return hasEnded() || hasFirstCounters(); }, "first counters");
    const std::int64_t stillStep = recording.status().step();
    await([&] { return hasEnded() || recording.status().step() > stillStep; }, "run going on");
    const std::int64_t firstStep = recording.status().step();
    const std::int64_t firstNs = engine::nowNs();
    await(hasEnded, "end of the run", 1800);
    add("frames of the running model", "1/s", (frames_ - 1) / engine::secondsSince(startNs));
    if (const auto steps = static_cast<double>(recording.status().step() - firstStep); steps > 0)
      add("rate by the wall clock", recording.run().rate_unit().c_str(),
          recording.run().work_per_step() * steps / engine::secondsSince(firstNs));
    add("launch to the end of the run", "s", engine::secondsSince(launchedNs));

    timeNewFrames("new frame", {});
    timeNewFrames("new frame with contours and arrows", {{"contours", "surface_pressure"}, {"arrows", "on"}});
    field_.restoreViewState({});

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

  /// From values in memory to a finished picture: every layer is uploaded, traced and labelled afresh each time.
  void timeNewFrames(const QString& name, const QMap<QString, QString>& view) {
    field_.restoreViewState(view);
    await([&] { return field_.isSettled(); }, "overlays");
    if (!globe_.scene().colours || !field_.unmetRequests().isEmpty()) return;
    const views::Scene shown = globe_.scene();
    std::vector<double> times;
    for (int frame = 0; frame < 41; ++frame) {
      views::Scene scene = shown;
      for (views::Layer* layer : {&scene.colours, &scene.contours, &scene.eastward, &scene.northward}) {
        if (!*layer) continue;
        const auto copy = std::make_shared<const std::vector<float>>(layer->values.begin(), layer->values.end());
        layer->owner = copy;
        layer->values = *copy;
      }
      const std::int64_t startNs = engine::nowNs();
      globe_.show(scene, globe_.projection().viewpoint());
      globe_.drawAndFinish();
      if (frame > 0) times.push_back(1e3 * engine::secondsSince(startNs));
    }
    addTimes(QString("%1, %2 cells").arg(name).arg(shown.tables.cellCount()), times);
  }

  void addTimes(const QString& name, std::vector<double> milliseconds) {
    if (milliseconds.empty()) return;
    std::ranges::sort(milliseconds);
    add(QString("%1, median of %2").arg(name).arg(milliseconds.size()), "ms", milliseconds[milliseconds.size() / 2]);
    add(QString("%1, slowest").arg(name), "ms", milliseconds.back());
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

  bool hasCounters() const {
    return window_.model().isGpu() && window_.model().recording().findings().whyNoCounters().empty();
  }
  bool hasFirstCounters() const {
    return !hasCounters() || window_.findChild<QLabel*>("kernelAchieved")->text().front().isDigit();
  }

  void moveSlider() {
    await([&] { return hasFirstCounters(); }, "first counters");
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
    addTimes("slider to kernel time", toTime);
    addTimes("slider to achieved occupancy", toCounters);
  }

  MainWindow& window_;
  views::FieldPanel& field_;
  views::Globe& globe_;
  views::ShapeSlider& slider_;
  int swaps_ = 0;
  int frames_ = 0;
  std::int64_t lastStep_ = -1;
  QJsonArray results_;
};

}  // namespace

QJsonObject benchWindow(MainWindow& window) { return WindowBench(window).run(); }

QJsonObject benchLesson(LessonWindow& window) {
  QJsonArray results;
  for (int position = 0; position < std::ssize(window.player().lesson().beats); ++position) {
    runUntil([] { return false; }, 0.2);
    const std::int64_t startNs = engine::nowNs();
    window.player().go(position, LessonPlayer::Motion::Still);
    runUntil([&] { return window.player().isSettled(); }, 1800);
    window.repaint();
    const double milliseconds = 1e3 * engine::secondsSince(startNs);
    results.append(QJsonObject{{"name", window.player().beat().title}, {"unit", "ms"}, {"ours", milliseconds}});
  }
  return {{"results", results}};
}

}  // namespace isobar::app
