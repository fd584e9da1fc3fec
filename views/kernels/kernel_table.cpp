#include "views/kernels/kernel_table.h"

#include <QEvent>
#include <QHeaderView>

#include "views/kernels/kernel_table_model.h"

namespace isobar::views {

KernelTable::KernelTable(RunModel& model) : run_(model) {
  setObjectName("kernelTable");
  setAccessibleName(KernelTableModel::tr("Kernels"));
  setModel(new KernelTableModel(model, this));
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setTabKeyNavigation(false);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  setFrameShape(NoFrame);
  setIconSize({10, 10});
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSectionsClickable(false);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  horizontalHeader()->setSectionResizeMode(KernelTableModel::Name, QHeaderView::Stretch);
  fitColumns();
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & (RunModel::Kernels | RunModel::Selection)) {
      fitColumns();
      showSelection();
    }
  });
}

/// Widths come from typical texts rather than the present ones, so that columns hold still as figures change.
void KernelTable::fitColumns() {
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  const QStringList widest{
      "", "88×88+", "Share", "88.8 ms", run_.isTrace() ? "Occup." : "88/100%", run_.isTrace() ? "88888888" : "8888"};
  for (int column = KernelTableModel::Shape; column < KernelTableModel::ColumnCount; ++column) {
    setColumnWidth(column, fontMetrics().horizontalAdvance(widest[column]) + 10);
  }
  setColumnHidden(KernelTableModel::Occupancy, !run_.isGpu());
}

void KernelTable::changeEvent(QEvent* event) {
  QTableView::changeEvent(event);
  if (event->type() == QEvent::FontChange) fitColumns();
}

QSize KernelTable::sizeHint() const {
  return {fontMetrics().horizontalAdvance("cornerLaplacian88×88+Share88.8 ms88/100%8888") + 96,
          horizontalHeader()->sizeHint().height() + 9 * verticalHeader()->defaultSectionSize() + 2};
}

void KernelTable::showSelection() {
  const wire::KernelInfo* selected = run_.selectedKernel();
  if (selected) selectRow(static_cast<int>(selected - run_.recording().kernels().data()));
}

void KernelTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  const std::vector<wire::KernelInfo>& kernels = run_.recording().kernels();
  if (!current.isValid() || current.row() >= std::ssize(kernels)) return;
  const wire::KernelInfo& kernel = kernels[current.row()];
  if (&kernel != run_.selectedKernel()) run_.selectKernel(kernel.name());
}

}  // namespace isobar::views
