#include "views/timeline/statistics_panel.h"

#include "views/model/labels.h"
#include "views/model/range_job.h"
#include "views/plots/themed_plot.h"
#include "views/style/theme.h"
#include "views/timeline/statistics_table.h"

namespace isobar::views {
namespace {

using profiler::NameStatistics;

class DurationHistogram final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(DurationHistogram)

 public:
  DurationHistogram() {
    setObjectName("histogram");
    setAccessibleName(tr("Histogram of durations"));
    setMinimumHeight(7 * fontMetrics().height());
    xAxis->setLabel(tr("Duration (logarithmic)"));
    xAxis->setRange(-1, NameStatistics::kBins + 1);
    xAxis->grid()->setVisible(false);
    yAxis->setLabel(tr("Events"));
    bars_->setWidth(0.85);
    bars_->setPen(Qt::NoPen);
    applyPalette();
  }

  void plot(const NameStatistics* row) {
    bars_->data()->clear();
    auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t bin = 0; row && bin < NameStatistics::kBins; ++bin) bars_->addData(bin + 0.5, row->histogram[bin]);
    for (const double bin : {4.0, 20.0, 36.0}) ticks->addTick(bin, row ? durationLabel(row->edgeNs(bin)) : "");
    xAxis->setTicker(ticks);
    auto counts = QSharedPointer<QCPAxisTickerFixed>::create();
    counts->setTickStep(std::ceil(niceCeiling(std::max<double>(row ? std::ranges::max(row->histogram) : 1, 2) / 2)));
    yAxis->setTicker(counts);
    yAxis->setRange(0, 2.1 * counts->tickStep());
    refresh();
  }

 private:
  void refresh() override {
    bars_->setBrush(colour(QPalette::Link));
    replot(rpQueuedReplot);
  }

  QCPBars* bars_ = new QCPBars(xAxis, yAxis);
};

class StatisticsPanel final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(StatisticsPanel)

 public:
  explicit StatisticsPanel(RunModel& model) : model_(model), rows_(new StatisticsTable(model.recording(), this)) {
    setObjectName("statistics");
    summary_->setObjectName("statisticsSummary");
    summary_->setWordWrap(true);
    summary_->setContentsMargins(8, 4, 8, 4);
    summary_->setToolTip(
        plainTooltip(tr("Idle: no kernel, copy or memset ran on that device. Overlap: the share of its copying during "
                        "which a kernel ran too.")));
    table_->setObjectName("statisticsTable");
    table_->setAccessibleName(tr("Durations by name"));
    table_->setModel(rows_);
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setAlternatingRowColors(true);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setIconSize({10, 10});
    table_->header()->setStretchLastSection(false);
    table_->header()->setDefaultSectionSize(fontMetrics().horizontalAdvance("8888888") + 14);
    table_->header()->setSectionResizeMode(StatisticsTable::Name, QHeaderView::Stretch);
    table_->header()->setSortIndicator(-1, Qt::DescendingOrder);
    table_->setSortingEnabled(true);
    halves_->addWidget(table_);
    halves_->addWidget(histogram_);
    halves_->setSizes({700, 300});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(summary_);
    layout->addWidget(halves_, 1);

    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
      if (!index.isValid()) return;
      const NameStatistics& row = rows_->rows()[index.row()];
      histogram_->plot(&row);
      if (!isChoosing_) model_.selectKernel(chosen_ = row.name);
    });
    connect(table_, &QTreeView::activated, this, [this](const QModelIndex& index) {
      const NameStatistics row = rows_->rows()[index.row()];
      emit model_.eventsWanted(StatisticsTable::labelOf(row), row.name);
    });
    connect(rows_, &QAbstractItemModel::modelReset, this, &StatisticsPanel::choose);
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if (changes & RunModel::Run) present({});
      if (!(changes & RunModel::Selection) || !model_.selectedKernel()) return;
      chosen_ = model_.selectedKernel()->name();
      choose();
    });
  }

 private:
  struct Figures {
    std::vector<NameStatistics> names;
    std::vector<profiler::DeviceUse> devices;
  };

  /// Follows the selected kernel, without choosing one itself.
  void choose() {
    const QScopedValueRollback choosing(isChoosing_, true);
    const auto row = std::ranges::find(rows_->rows(), chosen_, &NameStatistics::name);
    table_->setCurrentIndex(
        rows_->index(row == rows_->rows().end() ? 0 : static_cast<int>(row - rows_->rows().begin()), 0));
    if (rows_->rows().empty()) histogram_->plot(nullptr);
  }

  void present(Figures figures) {
    constexpr std::size_t kMostDevices = 4;
    const profiler::TimeSpan whole = model_.recording().events().extent().value_or(profiler::TimeSpan());
    const profiler::TimeSpan range = model_.chosenRange();
    const QString length = durationLabel(
        std::max<std::int64_t>(0, std::min(range.endNs, whole.endNs) - std::max(range.startNs, whole.startNs)));
    QStringList lines{model_.markedRange() ? tr("The %1 that are marked.").arg(length)
                      : range.startNs <= whole.startNs && range.endNs >= whole.endNs
                          ? tr("All %1 of the timeline; Shift+drag there to mark a part.").arg(length)
                          : tr("The %1 in view; Shift+drag there to mark a part.").arg(length)};
    if (model_.recording().eventsOmitted() > 0)
      lines.back() += tr(" Events that were kept as totals only are left out, so their time counts as idle.");
    const auto describe = [](const profiler::DeviceUse& use) {
      QString line = tr("%1 is idle for %2 (%3).")
                         .arg(text(use.group), durationLabel(use.idleNs()),
                              percentLabel(1.0 * use.idleNs() / std::max<double>(use.spanNs, 1), 1));
      if (use.copyNs > 0)
        line += tr(" Its copies take %1, with %2 overlap.")
                    .arg(durationLabel(use.copyNs), percentLabel(1.0 * use.overlapNs() / use.copyNs));
      return line;
    };
    QStringList devices;
    std::ranges::transform(figures.devices, std::back_inserter(devices), describe);
    lines << devices.mid(0, kMostDevices);
    if (figures.devices.size() > kMostDevices) lines.back() += tr(" The others are in the tooltip of the table.");
    table_->setToolTip(figures.devices.size() > kMostDevices ? plainTooltip(devices.mid(0, 64).join('\n')) : "");
    summary_->setText(lines.join(lines.size() > 2 ? '\n' : ' '));
    const int scrolled = table_->verticalScrollBar()->value();
    rows_->show(std::move(figures.names));
    table_->verticalScrollBar()->setValue(scrolled);
  }

  void resizeEvent(QResizeEvent*) override {
    const int line = fontMetrics().height();
    halves_->setOrientation(width() < 44 * line ? Qt::Vertical : Qt::Horizontal);
    for (const int column : {StatisticsTable::Kind, StatisticsTable::Most})
      table_->setColumnHidden(column, width() < 60 * line);
  }

  RunModel& model_;
  StatisticsTable* rows_;
  QLabel* summary_ = plainLabel();
  QSplitter* halves_ = new QSplitter;
  QTreeView* table_ = new QTreeView;
  DurationHistogram* histogram_ = new DurationHistogram;
  std::string chosen_;
  bool isChoosing_ = false;
  RangeJob job_{model_, *this,
                [this](const profiler::Recording& recording, profiler::TimeSpan range, const std::stop_token& stop) {
                  return [this, figures = Figures{statisticsByName(recording, range, stop),
                                                  deviceUse(recording, range, stop)}]() mutable {
                    present(std::move(figures));
                  };
                }};
};

}  // namespace

QWidget* makeStatisticsPanel(RunModel& model) { return new StatisticsPanel(model); }

}  // namespace isobar::views
