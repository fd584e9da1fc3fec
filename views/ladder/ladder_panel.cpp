#include "views/ladder/ladder_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeWidget>

#include "profiler/ladder/standings.h"
#include "views/model/labels.h"
#include "views/style/result_table.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

enum Column { Name, Time, WithTransfers, Speedup, Gain, Check, Why };
constexpr int kBarShare = Qt::UserRole;

/// A bar behind the whole of a row.
class BarDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const int width = static_cast<const QTreeWidget*>(option.widget)->viewport()->width();
    const QRectF bar(0, option.rect.top() + 1, width * index.siblingAtColumn(Speedup).data(kBarShare).toDouble(),
                     option.rect.height() - 2);
    QColor colour = option.palette.color(QPalette::Link);
    colour.setAlphaF(0.25);
    painter->fillRect(bar.intersected(option.rect), colour);
    QStyledItemDelegate::paint(painter, option, index);
  }
};

const wire::Rung& fastestOf(const std::vector<profiler::Standing>& standings) {
  return *std::ranges::max_element(standings, {}, &profiler::Standing::speedup)->rung;
}

std::string variantOf(const wire::RunInfo& run) {
  return run.settings().contains("variant") ? run.settings().at("variant") : "";
}

}  // namespace

LadderPanel::LadderPanel(RunModel& model)
    : model_(model),
      summary_(plainLabel()),
      climb_(new QPushButton),
      use_(new QPushButton(tr("Use this rung"))),
      rungs_(makeResultTable(
          "ladder", tr("Rungs of the ladder"),
          {tr("Rung"), tr("A step"), tr("With transfers"), tr("Speed-up"), tr("Gain"), tr("Check"), "  " + tr("Why")})),
      detail_(plainLabel()) {
  summary_->setObjectName("ladderSummary");
  detail_->setObjectName("ladderDetail");
  for (QLabel* label : {summary_, detail_}) label->setWordWrap(true);
  detail_->setContentsMargins(8, 4, 8, 4);
  describeControl(*climb_, "climb", tr("Check and time every variant at this run's size. The run pauses meanwhile."));
  describeControl(*use_, "useRung", tr("Go on with this variant, from the run's present state"));
  rungs_->setItemDelegate(new BarDelegate(rungs_));
  rungs_->setAlternatingRowColors(false);
  rungs_->header()->setSectionResizeMode(Why, QHeaderView::Stretch);
  rungs_->headerItem()->setToolTip(Time, tr("The median time of a whole step, by the wall clock."));
  rungs_->headerItem()->setToolTip(Speedup, tr("Over the first rung."));
  rungs_->headerItem()->setToolTip(
      Gain,
      tr("Over the rung before, or for those beside the ladder over its top. A difference within the noise is a tie."));
  rungs_->headerItem()->setToolTip(WithTransfers,
                                   tr("With the input sent to the GPU and the result fetched, in pageable memory."));
  rungs_->headerItem()->setToolTip(
      Check,
      tr("The relative difference from the serial run in FP64 after three steps, or from an FFT's defining sum."));
  rungs_->headerItem()->setToolTip(Why, tr("A figure of one whole step, on the rung before and on this one."));
  rungs_->headerItem()->setTextAlignment(Why, Qt::AlignLeft | Qt::AlignVCenter);

  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->setSpacing(6);
  heading->addWidget(summary_, 1);
  heading->addWidget(use_);
  heading->addWidget(climb_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(heading);
  layout->addWidget(rungs_, 1);
  layout->addWidget(detail_);

  connect(climb_, &QPushButton::clicked, this, [this] { job_.isRunning() ? job_.end(tr("Stopped.")) : climb(); });
  connect(use_, &QPushButton::clicked, this, &LadderPanel::chooseCurrent);
  connect(rungs_, &QTreeWidget::itemActivated, this, &LadderPanel::chooseCurrent);
  connect(rungs_, &QTreeWidget::currentItemChanged, this, &LadderPanel::showState);
  connect(&job_, &SideJob::received, &model, &RunModel::addToRecording);
  connect(&job_, &SideJob::ended, this, [this](const QString& why) {
    failure_ = why;
    showState();
  });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) {
      failure_.clear();
      if (model_.recording().findings().ladder().empty() || !model_.isLive()) job_.end();
    }
    if (changes & RunModel::Findings) showRungs();
  });
  showState();
}

void LadderPanel::climb() {
  const wire::RunInfo& run = model_.recording().run();
  wire::Command command;
  wire::Start& start = *command.mutable_climb()->mutable_run();
  start.set_workload(run.workload());
  *start.mutable_settings() = run.whole_settings();
  // A ladder whose rungs do not differ in precision keeps the run's. Made-up signals stand in for a file's.
  if (run.step_seconds() > 0) start.mutable_settings()->erase("precision");
  if (!run.settings().contains("batch") && !run.settings().contains("input")) start.mutable_settings()->erase("batch");
  for (const char* name : {"variant", "input", "response"}) start.mutable_settings()->erase(name);
  // A CPU that the user chose is the top of the ladder; one that came with a low rung is not.
  const bool isChosen = model_.isLive() && variantOf(run) != run.device().backend() && variantOf(run) != "fftw";
  if (isChosen) start.set_backend(run.device().backend());
  if (isChosen) start.set_gpu(run.device().index());
  failure_.clear();
  job_.start(command);
  showState();
}

const wire::Rung* LadderPanel::currentRung() const {
  const std::vector<wire::Rung>& ladder = model_.recording().findings().ladder();
  const int row = rungs_->currentIndex().row();
  return row >= 0 && row < std::ssize(ladder) ? &ladder[row] : nullptr;
}

void LadderPanel::chooseCurrent() {
  if (use_->isEnabled()) emit variantChosen(text(currentRung()->name()));
}

void LadderPanel::showRungs() {
  const std::vector<wire::Rung>& ladder = model_.recording().findings().ladder();
  const std::vector<profiler::Standing> standings = profiler::standingsOf(ladder);
  double most = 2;
  for (const profiler::Standing& standing : standings) most = std::max(most, standing.speedup);
  rungs_->setColumnHidden(WithTransfers, std::ranges::none_of(ladder, &wire::Rung::transfer_ns));
  keepRows(*rungs_, static_cast<int>(ladder.size()));
  for (int index = 0; index < std::ssize(ladder); ++index) {
    const wire::Rung& rung = ladder[index];
    QTreeWidgetItem& row = *rungs_->topLevelItem(index);
    const auto standing = std::ranges::find(standings, &rung, &profiler::Standing::rung);
    const bool ran = standing != standings.end();
    fillRow(row,
            ran ? QStringList{text(rung.name()), durationLabel(rung.time_ns()),
                              durationLabel(rung.time_ns() + rung.transfer_ns()), text(standing->speedupText()),
                              text(standing->gainText()), text(standing->checkText()), "  " + text(standing->whyText())}
                : QStringList{text(rung.name()), "", "", "", "", tr("skipped"), "  " + text(rung.why_skipped())},
            text(rung.idea()),
            !ran                    ? QPalette::PlaceholderText
            : standing->isCorrect() ? QPalette::Text
                                    : QPalette::LinkVisited);
    row.setTextAlignment(Why, Qt::AlignLeft | Qt::AlignVCenter);
    row.setData(Speedup, kBarShare, ran ? std::max(0.004, std::log(standing->speedup) / std::log(most)) : 0);
    QFont font = rungs_->font();
    font.setBold(rung.name() == variantOf(model_.recording().run()));
    row.setFont(Name, font);
  }
  showState();
}

void LadderPanel::showState() {
  const wire::RunInfo& run = model_.recording().run();
  const std::vector<wire::Rung>& ladder = model_.recording().findings().ladder();
  const std::vector<profiler::Standing> standings = profiler::standingsOf(ladder);
  const bool hasVariants = !variantOf(run).empty();
  const wire::Rung* rung = currentRung();
  climb_->setText(job_.isRunning() ? tr("Stop") : tr("Climb"));
  climb_->setEnabled(hasVariants || job_.isRunning());
  use_->setVisible(!ladder.empty());
  use_->setEnabled(rung && rung->why_skipped().empty() && model_.isLive() && !job_.isRunning()
                   && rung->name() != variantOf(run));

  if (job_.isRunning() || (standings.empty() && !failure_.isEmpty())) {
    summary_->setText(job_.isRunning() ? tr("Climbing…") : failure_);
  } else if (standings.empty()) {
    summary_->setText(hasVariants ? tr("Climb runs every variant, from the plainest to the fastest, and "
                                       "shows what each idea gains.")
                                  : tr("This run has no variants to compare."));
  } else {
    summary_->setText(
        tr("%1. Measured on %2. %3")
            .arg(text(profiler::ladderSubject(ladder)), text(fastestOf(standings).device().name()), failure_));
  }
  const auto standing = std::ranges::find(standings, rung, &profiler::Standing::rung);
  detail_->setText(
      !rung ? tr("Select a rung to see its idea. The bars show the speed-up, on a logarithmic scale.")
            : text(rung->idea() + "\n" + (standing == standings.end() ? rung->why_skipped() : standing->whyText())));
  detail_->setVisible(!ladder.empty());
}

}  // namespace isobar::views
