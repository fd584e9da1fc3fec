#include "views/compare/compare_panel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

#include "profiler/compare/times.h"
#include "views/compare/compare_parts.h"
#include "views/field/selection.h"
#include "views/model/labels.h"
#include "views/style/result_table.h"
#include "views/style/theme.h"

namespace isobar::views {

ComparePanel::ComparePanel(RunModel& model)
    : model_(model),
      comparison_(model),
      summary_(plainLabel()),
      pin_(new QPushButton(tr("Pin"))),
      open_(new QPushButton(tr("Open…"))),
      clear_(new QPushButton(tr("Clear"))),
      map_(new QCheckBox(tr("Map the difference"))),
      twin_(new QPushButton),
      halves_(new QSplitter),
      steps_(new StepPair(model, comparison_)),
      times_(makeResultTable("compareTimes", tr("Times beside the baseline's"),
                             {tr("Kernel"), tr("Baseline"), tr("This run"), tr("Change")})),
      spread_(new SpreadPlot(model, comparison_)),
      verdict_(plainLabel()),
      throttle_(400, [this] { refresh(); }) {
  describeControl(*pin_, "pinBaseline", tr("Keep this run, as it is now, as the baseline"));
  describeControl(*open_, "openBaseline", tr("Take a capture as the baseline"));
  describeControl(*clear_, "clearBaseline", tr("Forget the baseline"));
  describeControl(*map_, "showDifference", tr("Draw this run minus the baseline"));
  describeControl(*twin_, "runTwin", tr("The twin is the baseline again, with every value off by one rounding error"));
  summary_->setObjectName("compareSummary");
  verdict_->setObjectName("compareVerdict");
  layOut();

  connect(pin_, &QPushButton::clicked, &comparison_, &Comparison::pin);
  connect(open_, &QPushButton::clicked, this, &ComparePanel::baselineFileWanted);
  connect(clear_, &QPushButton::clicked, &comparison_, &Comparison::clear);
  connect(map_, &QCheckBox::toggled, this, &ComparePanel::refresh);
  connect(twin_, &QPushButton::clicked, this,
          [this] { comparison_.twin().isRunning() ? comparison_.twin().end() : comparison_.runTwin(); });
  connect(times_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
    model_.selectKernel(row->data(0, Qt::UserRole).toString().toStdString());
  });
  connect(&comparison_, &Comparison::changed, this,
          [this] { throttle_.request(!comparison_.difference().recording().hasRun()); });
  for (const RunModel* source : {&model, &comparison_.difference()})
    connect(source, &RunModel::changed, this, [this](int changes) { throttle_.request(changes & RunModel::Run); });
  refresh();
}

void ComparePanel::layOut() {
  for (QLabel* label : {summary_, verdict_}) {
    label->setWordWrap(true);
    label->setContentsMargins(8, 3, 8, 4);
  }
  times_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  auto* buttons = new QHBoxLayout;
  buttons->setContentsMargins(6, 4, 6, 2);
  buttons->setSpacing(6);
  for (QPushButton* button : {pin_, open_, clear_}) buttons->addWidget(button);
  for (QPushButton* button : {pin_, open_, clear_}) button->setMinimumWidth(3 * fontMetrics().height());
  buttons->addStretch();
  buttons->addWidget(twin_);
  buttons->addWidget(map_);
  halves_->addWidget(times_);
  halves_->addWidget(spread_);
  halves_->setSizes({660, 340});
  halves_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  halves_->setMinimumHeight(9 * fontMetrics().height());
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(buttons);
  layout->addWidget(summary_);
  layout->addWidget(steps_);
  layout->addWidget(halves_, 1);
  layout->addWidget(verdict_);
  layout->addStretch();
}

void ComparePanel::setWantsMap(bool wants) { map_->setChecked(wants); }

void ComparePanel::showEvent(QShowEvent*) { refresh(); }

void ComparePanel::refresh() {
  const bool hasBaseline = comparison_.baseline() != nullptr;
  const bool hasDifference = comparison_.difference().recording().hasRun();
  if (const bool shows = hasDifference && map_->isChecked(); std::exchange(isMapShown_, shows) != shows)
    emit mapShown(shows);
  if (!isVisible()) return;
  pin_->setEnabled(model_.recording().hasRun());
  for (QWidget* part : std::initializer_list<QWidget*>{clear_, halves_}) part->setVisible(hasBaseline);
  for (QWidget* part : std::initializer_list<QWidget*>{map_, steps_, verdict_})
    part->setVisible(hasBaseline && !model_.isTrace());
  map_->setEnabled(hasDifference);
  twin_->setText(comparison_.twin().isRunning() ? tr("Stop twin") : tr("Run twin"));
  twin_->setVisible(comparison_.twin().isRunning() || (comparison_.fields() && comparison_.fields()->twinRequest()));
  summary_->setText(hasBaseline ? describeBaseline()
                    : model_.isTrace()
                        ? tr("Open another trace as the baseline, or pin this one and open the next, to compare each "
                             "kernel's mean time.")
                        : tr("Pin this run or open a capture. Then change the variant, a setting or a block size, "
                             "to see whether the run is faster and whether its weather is the same."));
  if (!hasBaseline) return;
  steps_->refresh();
  showTimes();
  spread_->setVisible(hasDifference);
  spread_->refresh();
  verdict_->setText(describeFields());
}

QString ComparePanel::describeBaseline() const {
  const wire::RunInfo& baseline = comparison_.baseline()->run();
  QStringList changes;
  for (const std::string& change : profiler::changedSettings(baseline, model_.recording().run()))
    changes << text(change);
  const QString name = comparison_.baselineName().isEmpty() ? tr("the pinned run") : comparison_.baselineName();
  return tr("Against %1, recorded on %2%3.")
      .arg(name, text(baseline.device().name()), changes.isEmpty() ? "" : ": " + changes.join("; "));
}

void ComparePanel::showTimes() {
  const std::vector<profiler::TimeDifference> rows =
      profiler::compareTimes(*comparison_.baseline(), model_.recording());
  keepRows(*times_, static_cast<int>(rows.size()));
  for (int index = 0; index < std::ssize(rows); ++index) {
    const profiler::TimeDifference& row = rows[index];
    const auto time = [](const auto& side) { return side ? durationLabel(1e9 * side->timing.seconds) : QString("–"); };
    const auto whole = [](const auto& side) {
      return !side                 ? tr("none")
             : side->shape.empty() ? text(timeText(side))
                                   : tr("%1, at %2").arg(text(timeText(side)), text(side->shape));
    };
    using Outcome = profiler::TimeDifference::Outcome;
    const Outcome outcome = row.outcome();
    QTreeWidgetItem& item = *times_->topLevelItem(index);
    fillRow(item,
            {kernelLabel(row.name), time(row.baseline), time(row.run),
             row.baseline && row.run ? text(row.changeText()) : ""},
            tr("%1\nBaseline: %2\nThis run: %3").arg(text(row.name).left(1500), whole(row.baseline), whole(row.run)));
    item.setData(0, Qt::UserRole, text(row.name));
    item.setForeground(3, palette().brush(outcome == Outcome::Faster   ? QPalette::Link
                                          : outcome == Outcome::Slower ? QPalette::LinkVisited
                                                                       : QPalette::PlaceholderText));
    QFont font = times_->font();
    font.setBold(row.isWholeStep());
    item.setFont(0, font);
  }
}

QString ComparePanel::describeFields() {
  const profiler::FieldComparison* fields = comparison_.fields();
  if (!fields)
    return model_.recording().mesh() ? tr("This is the pinned run itself, and block sizes change no bit of its fields.")
                                     : "";
  if (!fields->whyNot().empty()) return text(fields->whyNot());
  const profiler::SliceId slice = comparison_.difference().slice();
  const auto* latest = fields->latest(slice);
  const wire::RunInfo& run = model_.recording().run();
  if (!latest || slice.field >= run.fields_size())
    return tr("The fields are compared as this run reaches the baseline's times.");
  const auto describe = [unit = text(run.fields(slice.field).unit())](const wire::Norms& norms) {
    return tr("mean %1, RMS %2, largest %3")
        .arg(quantityLabel(norms.mean(), "", 2), quantityLabel(norms.rms(), "", 2),
             quantityLabel(norms.largest(), unit, 2));
  };
  const auto& [step, point] = *latest;
  QStringList sentences{
      tr("%1; %2: %3.").arg(sliceLabel(run, slice), momentLabel(run, step), describe(*point.difference))};
  if (point.twin) sentences << tr("Twin: %1.").arg(describe(*point.twin));
  if (const QString verdict = text(fields->verdictText(slice)); !verdict.isEmpty()) sentences.prepend(verdict + ".");
  if (comparison_.twin().isRunning()) sentences << tr("The twin is running…");
  if (!comparison_.whyNoTwin().isEmpty()) sentences << comparison_.whyNoTwin();
  return sentences.join(' ');
}

}  // namespace isobar::views
