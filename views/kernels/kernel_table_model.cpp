#include "views/kernels/kernel_table_model.h"

#include <numeric>

#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {

KernelTableModel::KernelTableModel(const RunModel& model, QObject* parent)
    : QAbstractTableModel(parent), model_(model), throttle_(500, [this] { refresh(); }) {
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & (RunModel::Kernels | RunModel::Activity)) throttle_.request(changes & RunModel::Kernels);
  });
}

void KernelTableModel::refresh() {
  const profiler::Recording& recording = model_.recording();
  std::map<std::string, profiler::Tally> launches;
  for (auto& [name, tally] : recording.totals().kernels()) launches[name] = std::move(tally);

  std::vector<Row> rows;
  std::vector<double> weights;  // What each kernel would have taken, had it always had its present shape.
  for (const wire::KernelInfo& kernel : recording.kernels()) {
    const wire::ShapeOption& current = kernel.current();
    if (model_.isTrace()) {
      // Another program launches one kernel on many sizes of problem, so only its sums say much.
      const profiler::Tally& all = launches[kernel.name()];
      weights.push_back(static_cast<double>(all.totalNs));
      rows.push_back({{kernelLabel(kernel.name()), current.shape().x() > 0 ? shapeLabel(current.shape()) : "–", "–",
                       durationLabel(weights.back()), current.has_occupancy() ? percentLabel(current.occupancy()) : "–",
                       QString::number(all.count)},
                      text(kernel.name()).left(1500),
                      kernelColour(recording, kernel.name())});
      continue;
    }
    const double typicalNs = recording.launches(kernel.name(), current.shape()).typicalNs();
    const wire::KernelCounters* counters = recording.findings().counters(kernel.name(), current.shape());
    const QString achieved = counters ? QString::number(100 * counters->achieved_occupancy(), 'f', 0) : "–";
    weights.push_back(typicalNs * static_cast<double>(launches[kernel.name()].count));
    rows.push_back(
        {{text(kernel.name()),
          shapeLabel(current.shape()).section(',', 0, 0) + (current.shape().knobs().empty() ? "" : "+"), "–",
          typicalNs > 0 ? durationLabel(typicalNs) : "–",
          current.has_occupancy() ? achieved + "/" + percentLabel(current.occupancy()) : "",
          typicalNs > 0 ? QString::number(kernel.bytes() / typicalNs, 'f', kernel.bytes() < 100 * typicalNs ? 1 : 0)
                        : "–"},
         text(kernel.summary()),
         kernelColour(recording, kernel.name())});
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (weights[row] > 0) rows[row].cells[Share] = percentLabel(weights[row] / total);
  }

  const bool isReset = rows.size() != rows_.size();
  if (isReset) beginResetModel();
  rows_ = std::move(rows);
  if (isReset) endResetModel();
  if (rows_.empty()) return;
  emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
  emit headerDataChanged(Qt::Horizontal, 0, ColumnCount - 1);
}

QVariant KernelTableModel::data(const QModelIndex& index, int role) const {
  const Row& row = rows_[index.row()];
  if (role == Qt::DisplayRole) return row.cells[index.column()];
  if (role == Qt::DecorationRole && index.column() == Name) return row.colour;
  if (role == Qt::ToolTipRole && index.column() == Name) return plainTooltip(row.summary);
  return role == Qt::ToolTipRole || role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role)
                                                                  : QVariant();
}

QVariant KernelTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>((section == Name ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
  if (role == Qt::DisplayRole) {
    return QStringList{tr("Kernel"), model_.hasBlocks() ? tr("Block") : tr("Tile"),
                       tr("Share"),  model_.isTrace() ? tr("Total") : tr("Time"),
                       tr("Occup."), model_.isTrace() ? tr("Count") : tr("GB/s")}[section];
  }
  if (role != Qt::ToolTipRole) return {};
  if (model_.isTrace()) {
    return plainTooltip(
        QStringList{tr("Every kernel of the trace."), tr("Threads in a block, in the launch that takes most time."),
                    tr("Of all the kernels' time."), tr("The sum over its launches. %1.").arg(model_.provenance()),
                    tr("Theoretical occupancy, calculated, where the trace has the registers and the GPU."),
                    tr("Its launches.")}[section]);
  }
  return plainTooltip(QStringList{
      tr("The kernels of a step."),
      model_.isGpu() ? tr("Threads in a block. A + means that a knob is off its default.")
                     : tr("Items that a CPU thread takes at a time."),
      tr("Of a step's kernel time, at the present sizes."),
      tr("Median of the latest launches at this size. %1.").arg(model_.provenance()),
      tr("Achieved occupancy, from the GPU's counters, then theoretical occupancy, calculated."),
      tr("The fewest bytes that a launch must read and write (calculated), over its measured time. Caches can lift "
         "this above the memory's bandwidth.")}[section]);
}

}  // namespace isobar::views
