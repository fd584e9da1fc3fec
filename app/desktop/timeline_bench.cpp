#include <QCoreApplication>
#include <QJsonArray>
#include <QWheelEvent>
#include <random>

#include "app/desktop/application.h"
#include "app/desktop/main_window.h"
#include "app/desktop/window_bench.h"
#include "engine/core/clock.h"

namespace isobar::app {

QJsonObject benchTimeline(MainWindow& window) {
  QJsonArray results;
  const auto add = [&](const char* name, const char* unit, double value) {
    results.append(QJsonObject{{"name", name}, {"unit", unit}, {"ours", value}});
  };
  auto* timeline = window.findChild<QWidget*>("timeline");
  runUntil([&] { return window.model().isQuiet(); }, 60);
  window.repaint();
  add("From launch to the first picture", "s", engine::secondsSince(processStartNs()));
  runUntil([] { return false; }, 0.3);

  // In to a microsecond and out again, at three places, with a pan at every scale.
  std::mt19937 random(1);
  std::vector<double> drawn;
  std::vector<double> shown;
  const auto extent = window.model().recording().events().extent().value_or(profiler::TimeSpan());
  const int turns = static_cast<int>(std::log(std::max(1e-3 * static_cast<double>(extent.endNs - extent.startNs), 2.0))
                                     / -std::log(0.7))
                    + 1;
  for (int move = 0; move < 12 * turns; ++move) {
    const QPointF at(timeline->width() * std::uniform_real_distribution(0.3, 0.9)(random), timeline->height() / 2.0);
    const QPoint turn =
        move % 2 == 1 ? QPoint(random() % 2 == 0 ? 120 : -120, 0) : QPoint(0, move / (2 * turns) % 2 == 0 ? 120 : -120);
    QWheelEvent wheel(at, timeline->mapToGlobal(at), {}, turn, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
    const std::int64_t startNs = engine::nowNs();
    QCoreApplication::sendEvent(timeline, &wheel);
    drawn.push_back(1e3 * engine::secondsSince(startNs));
    QCoreApplication::processEvents();
    shown.push_back(1e3 * engine::secondsSince(startNs));
  }
  std::ranges::sort(drawn);
  std::ranges::sort(shown);
  add("Draw a pan or zoom, median", "ms", drawn[drawn.size() / 2]);
  add("Draw a pan or zoom, slowest", "ms", drawn.back());
  add("Draw and show it, median", "ms", shown[shown.size() / 2]);
  add("Draw and show it, slowest", "ms", shown.back());
  return {{"results", results}};
}

}  // namespace isobar::app
