#include "app/desktop/opening_view.h"

#include <fmt/core.h>

#include "app/desktop/application.h"
#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"
#include "views/field/field_panel.h"
#include "views/model/labels.h"
#include "views/style/png.h"

namespace isobar::app {
namespace {

using engine::InputError;

/// A run plays to the step that was asked for. Files and captures are only shown there.
void goToMoment(views::RunModel& model, const RunPlan& plan) {
  const wire::RunInfo& run = model.recording().run();
  if (plan.days && !(run.step_seconds() > 0))
    throw InputError("This has no model time; give --steps instead of --days.");
  if ((!plan.days && !plan.steps) || (model.isLive() && !profiler::isReadFromFiles(run))) return;
  const std::int64_t last = model.recording().furthestStep();
  if (plan.steps > last) throw InputError(fmt::format("The last step is {}.", last));
  if (const double days = profiler::secondsAt(run, last) / views::kDay; plan.days > days + 1e-6)
    throw InputError(fmt::format("The last day is {}.", engine::numberText(days)));
  model.pickStep(plan.steps ? *plan.steps : profiler::stepAt(run, *plan.days * views::kDay));
}

bool holdsData(MainWindow& window, bool toTheEnd) {
  const views::RunModel& model = window.model();
  const profiler::Recording& recording = model.recording();
  if (!model.isLive()) return window.controller().hello().workloads_size() > 0;
  const wire::KernelInfo* kernel = model.selectedKernel();
  if (model.isGpu() && recording.findings().whyNoCounters().empty() && kernel
      && !recording.findings().counters(kernel->name(), kernel->current().shape())) {
    return false;
  }
  if (window.controller().isPlaying()) return !toTheEnd && recording.status().steps_per_second() > 0;
  const auto frame = recording.frames().nearest(model.slice(), model.shownStep());
  return recording.mesh() ? frame != nullptr : recording.status().steps_per_second() > 0 || toTheEnd;
}

}  // namespace

bool await(MainWindow& window, const std::function<bool()>& isDone) {
  const auto hasFailed = [&] {
    return window.banner().showsProblem() && window.model().source() != views::RunModel::Source::File;
  };
  runUntil([&] { return isDone() || hasFailed() || !window.isVisible(); }, 1e9);
  return window.isVisible() && !hasFailed();
}

void savePicture(QWidget& window, engine::OutputFile& picture) {
  picture.write(views::pngOf(window.grab().toImage()).toStdString());
  picture.publish();
}

bool reachView(MainWindow& window, const RunPlan& plan, const QMap<QString, QString>& asked, bool isForPicture) {
  if (!await(window, [&] { return window.model().recording().hasRun(); })) return false;
  runUntil([] { return false; }, 0.05);  // The views hear of it, and an experiment sets them up.
  goToMoment(window.model(), plan);
  // A picture's colours then span its own moment, and not the whole run.
  if (isForPicture && !await(window, [&] { return holdsData(window, plan.days || plan.steps); })) return false;
  if (asked.isEmpty()) return true;
  QMap<QString, QString> view = window.viewState();
  if (asked.contains("place")) view.remove("plot");  // Places bring their own plot to the front.
  view.insert(asked);
  window.restoreViewState(view);
  return true;
}

void takePicture(MainWindow& window, bool isReached, engine::OutputFile& picture) {
  // The slowest views redraw twice a second.
  if (!isReached || !await(window, [&] { return window.isSettled(); }) || runUntil([] { return false; }, 0.6)
      || !await(window, [&] { return window.isSettled(); })) {
    const std::string sentence = window.isVisible() ? window.banner().text().toStdString() : "The window was closed.";
    if (!window.model().recording().hasRun()) throw InputError(sentence);
    throw engine::RunError(sentence);
  }
  if (window.model().isTrace()) return savePicture(window, picture);
  const QStringList unmet = window.findChild<views::FieldPanel*>()->unmetRequests();
  const profiler::Recording& recording = window.model().recording();
  const bool hasNoFields = !recording.mesh() && recording.frames().slices().empty();
  if (!unmet.isEmpty() && !hasNoFields) throw InputError(unmet.front().toStdString());
  savePicture(window, picture);
}

}  // namespace isobar::app
