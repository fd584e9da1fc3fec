#include <QCoreApplication>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

#include "profiler/advice/readings.h"
#include "views/explain/explain_panels.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

class CountersPanel final : public MeasuredPanel {
  Q_DECLARE_TR_FUNCTIONS(CountersPanel)

 public:
  explicit CountersPanel(RunModel& model) : MeasuredPanel(model, "counters") {
    figures_->setObjectName("counterFigures");
    figures_->setAccessibleName(tr("Counters"));
    figures_->setColumnCount(2);
    figures_->setHeaderHidden(true);
    figures_->setRootIsDecorated(false);
    figures_->setFrameShape(QFrame::NoFrame);
    figures_->header()->setStretchLastSection(false);
    figures_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    figures_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    auto* halves = new QSplitter;
    halves->addWidget(figures_);
    halves->addWidget(makeRoofline(model));
    halves->setSizes({400, 600});
    setContent(halves);
  }

 private:
  bool hasResult(const wire::KernelInfo& kernel) const override { return model_.detailsOf(kernel) != nullptr; }
  void measure(const wire::KernelInfo&) override { model_.requestDetails(); }

  void add(const QString& label, std::optional<double> share, const QString& meaning) {
    if (!share) return;
    auto* row = new QTreeWidgetItem(figures_, {label, percentLabel(*share)});
    row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    for (const int column : {0, 1}) row->setToolTip(column, plainTooltip(meaning));
  }

  QString refresh(const wire::KernelInfo* kernel) override {
    figures_->clear();
    if (!kernel) return {};
    const QString subject = text(kernel->name()) + " " + shapeLabel(kernel->current().shape());
    const wire::KernelCounters* counters = model_.detailsOf(*kernel);
    const std::string& denial = model_.recording().findings().whyNoCounters();
    if (!counters) return denial.empty() ? tr("%1 has not been measured in detail.").arg(subject) : text(denial);

    const profiler::Readings readings(*counters);
    add(tr("DRAM throughput"), readings.dramThroughput, tr("Of the memory's peak."));
    add(tr("SM throughput"), readings.smThroughput, tr("Of the peak of a multiprocessor's busiest unit."));
    add(tr("L1 hit rate"), readings.l1HitRate, tr("Sectors found in the multiprocessor's own cache."));
    add(tr("L2 hit rate"), readings.l2HitRate, tr("Sectors found in the cache that the whole GPU shares."));
    for (const auto& [label, access] :
         {std::pair{tr("Loaded bytes used"), readings.loads}, {tr("Stored bytes used"), readings.stores}}) {
      add(label, access.bytesUsed,
          tr("Coalescing: the share of each 32-byte sector that threads asked for. A warp's request touches %1 "
             "sectors.")
              .arg(access.sectorsPerRequest.value_or(0), 0, 'f', 1));
    }
    add(tr("Bank conflicts"), readings.bankConflicts, tr("The share of shared memory's passes that repeat an access."));
    for (const auto& [reason, share] : readings.stalls) {
      if (share >= 0.03)
        add(tr("Stall: %1").arg(text(reason).replace('_', ' ')), share,
            tr("Of the time that warps stalled: %1.").arg(text(profiler::explainStall(reason))));
    }
    return tr("%1. %2.").arg(subject, model_.provenance());
  }

  QTreeWidget* figures_ = new QTreeWidget;
};

}  // namespace

QWidget* makeCountersPanel(RunModel& model) { return new CountersPanel(model); }

}  // namespace isobar::views
