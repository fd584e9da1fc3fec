#include <QCoreApplication>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

#include "engine/exec/noise.h"
#include "profiler/advice/advice.h"
#include "profiler/tuner/results.h"
#include "views/explain/explain_panels.h"
#include "views/model/labels.h"
#include "views/model/range_job.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

class AdvicePanel final : public MeasuredPanel {
  Q_DECLARE_TR_FUNCTIONS(AdvicePanel)

 public:
  explicit AdvicePanel(RunModel& model) : MeasuredPanel(model, "advice") {
    list_->setWidgetResizable(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setBackgroundRole(QPalette::Base);
    setContent(list_);
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if ((changes & RunModel::Run) && !std::exchange(onRange_, {}).empty()) refreshAll();
    });
  }

 private:
  bool hasResult(const wire::KernelInfo& kernel) const override { return model_.detailsOf(kernel) != nullptr; }
  void measure(const wire::KernelInfo&) override { model_.requestDetails(); }

  QString refresh(const wire::KernelInfo* kernel) override {
    std::vector<profiler::Advice> advice;
    if (kernel) {
      advice = adviseOnKernel(model_.recording(), *kernel);
      advice.insert(advice.end(), onRange_.begin(), onRange_.end());
      profiler::rank(advice);
    }
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    for (const profiler::Advice& item : advice) addItem(*grid, *kernel, item);
    grid->setRowStretch(grid->rowCount(), 1);
    if (QWidget* old = list_->takeWidget()) old->deleteLater();
    list_->setWidget(page);
    if (!kernel) return {};
    const QString subject = briefKernelLabel(kernel->name()) + " " + shapeLabel(kernel->current().shape());
    return (advice.empty() ? tr("Nothing stands out in %1.") : tr("For %1, most promising first.")).arg(subject)
           + (hasResult(*kernel) ? "" : tr(" Coalescing and conflicts are not judged without counters."));
  }

  void addItem(QGridLayout& grid, const wire::KernelInfo& kernel, const profiler::Advice& item) {
    const int row = grid.rowCount();
    QLabel* evidence = plainLabel(Voice::Quiet, text(item.evidence));
    evidence->setObjectName(text(item.rule));
    evidence->setWordWrap(true);
    evidence->setContentsMargins(0, 0, 0, 8);
    grid.addWidget(plainLabel(Voice::Strong, text(item.title)), row, 0);
    grid.addWidget(evidence, row + 1, 0, 1, 2);
    if (!item.toTry || model_.isTrace()) return;

    const wire::Shape shape = *item.toTry;
    const wire::Trial* now = model_.recording().findings().trial(kernel.name(), kernel.current().shape());
    const wire::Trial* tried = model_.recording().findings().trial(kernel.name(), shape);
    const bool isMeasured = now && tried && now->outcome() == wire::Trial::OK;
    if (isMeasured) evidence->setText(evidence->text() + "\n" + outcomeOf(*now, *tried));
    auto* button =
        new QPushButton((isMeasured ? tr("Use %1") : tr("Try %1")).arg(shapeLabel(shape).replace('&', "&&")));
    button->setObjectName(text(item.rule) + "Try");
    button->setEnabled(
        !model_.isTuning()
        && (isMeasured ? tried->outcome() == wire::Trial::OK && model_.canTake(shape) : model_.isLive()));
    grid.addWidget(button, row, 1);
    wire::Tune request;
    request.add_kernels(kernel.name());
    *request.mutable_baseline() = *request.add_shapes() = kernel.current().shape();
    *request.add_shapes() = shape;
    connect(button, &QPushButton::clicked, this,
            [=, this] { isMeasured ? model_.requestShape(shape) : model_.requestTuning(request); });
  }

  static QString outcomeOf(const wire::Trial& now, const wire::Trial& tried) {
    if (tried.outcome() != wire::Trial::OK)
      return tr("Tried: %1. %2").arg(text(profiler::outcomeName(tried.outcome())), text(tried.detail()));
    const bool isTie = engine::isTie({now.time_ns(), now.noise()}, {tried.time_ns(), tried.noise()});
    return tr("Tried: %1 against %2 now, %3.")
        .arg(durationLabel(tried.time_ns()), durationLabel(now.time_ns()),
             isTie                             ? tr("a tie")
             : tried.time_ns() < now.time_ns() ? tr("faster")
                                               : tr("slower"));
  }

  QScrollArea* list_ = new QScrollArea;
  std::vector<profiler::Advice> onRange_;
  RangeJob job_{model_, *this,
                [this](const profiler::Recording& recording, profiler::TimeSpan range, const std::stop_token& stop) {
                  return [this, advice = adviseOnRange(recording, range, stop)] {
                    if (!std::exchange(onRange_, advice).empty() || !advice.empty()) refreshAll();
                  };
                }};
};

}  // namespace

QWidget* makeAdvicePanel(RunModel& model) { return new AdvicePanel(model); }

}  // namespace isobar::views
