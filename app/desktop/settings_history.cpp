#include "app/desktop/settings_history.h"

#include <QAction>

namespace isobar::app {
namespace {

constexpr int kMostStates = 200;
constexpr int kOneGestureMs = 700;

bool isSameRun(const wire::Start& a, const wire::Start& b) {
  const auto settingsOf = [](const wire::Start& start) {
    std::map<std::string, std::string> given(start.settings().begin(), start.settings().end());
    std::erase_if(given, [](const auto& setting) { return setting.second.empty(); });
    return given;
  };
  return a.workload() == b.workload() && a.backend() == b.backend() && a.gpu() == b.gpu()
         && settingsOf(a) == settingsOf(b);
}

}  // namespace

SettingsHistory::SettingsHistory(const views::RunModel& model, RunController& controller)
    : model_(model),
      controller_(controller),
      undo_(new QAction(tr("&Undo setting"), this)),
      redo_(new QAction(tr("&Redo setting"), this)) {
  undo_->setObjectName("undo");
  redo_->setObjectName("redo");
  undo_->setShortcut(Qt::CTRL | Qt::Key_Z);
  redo_->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  connect(undo_, &QAction::triggered, this, [this] { move(model_.isLive() ? -1 : 0); });
  connect(redo_, &QAction::triggered, this, [this] { move(1); });
  connect(&controller, &RunController::startRefused, this, [this] { isRestoring_ = false; });
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Kernels) note();
  });
  enableActions();
}

void SettingsHistory::note() {
  if (!model_.isLive() || model_.isTuning()) return enableActions();
  State now{controller_.running(), controller_.placement().ranks};
  for (const wire::KernelInfo& kernel : model_.recording().kernels())
    now.shapes[kernel.name()] = kernel.current().shape();
  const bool isLastRun = at_ >= 0 && isSameRun(now.request, states_[at_].request) && now.ranks == states_[at_].ranks;
  std::string changed;
  for (const auto& [kernel, shape] : now.shapes) {
    if (!isLastRun) break;
    const auto [before, isNew] = states_[at_].shapes.try_emplace(kernel, shape);  // A run's kernels arrive one by one.
    if (!profiler::sameShape(before->second, shape)) changed = kernel;
  }
  if (isLastRun && changed.empty() && now.shapes.size() == states_[at_].shapes.size()) isRestoring_ = false;
  if (isRestoring_ && sinceChange_.hasExpired(kOneGestureMs) && !isLastRun) isRestoring_ = false;
  if (isRestoring_ || (isLastRun && changed.empty())) return enableActions();
  const bool isSameGesture = !changed.empty() && changed == lastChanged_ && !sinceChange_.hasExpired(kOneGestureMs);
  states_.resize(isSameGesture ? at_ : at_ + 1);
  states_.push_back(std::move(now));
  if (states_.size() > kMostStates) states_.erase(states_.begin());
  at_ = static_cast<int>(states_.size()) - 1;
  lastChanged_ = changed;
  sinceChange_.start();
  enableActions();
}

void SettingsHistory::move(int by) {
  const State& state = states_[at_ += by];
  RunPlan plan;
  for (const auto& [kernel, shape] : state.shapes) {
    plan.shapes.emplace_back().set_kernel(kernel);
    *plan.shapes.back().mutable_shape() = shape;
  }
  isRestoring_ = true;
  lastChanged_.clear();
  sinceChange_.start();
  enableActions();
  Placement place = controller_.placement();
  const bool hasOtherRanks = std::exchange(place.ranks, state.ranks) != state.ranks;
  if (hasOtherRanks) controller_.place(place);
  if (model_.isLive() && !hasOtherRanks && isSameRun(state.request, controller_.running())
      && isSameRun(state.request, controller_.requested()))
    return controller_.sendShapes(plan.shapes);
  wire::Start request = state.request;
  request.set_keeps_state(true);  // Where only the method differs.
  controller_.start(request, plan);
}

/// From a capture or a lost worker, undo goes back to the last run.
void SettingsHistory::enableActions() {
  undo_->setEnabled(at_ >= (model_.isLive() ? 1 : 0));
  redo_->setEnabled(at_ + 1 < std::ssize(states_));
}

}  // namespace isobar::app
