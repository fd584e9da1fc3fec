#include "views/timeline/statistics_table.h"

#include "profiler/trace/names.h"
#include "views/model/labels.h"
#include "views/timeline/event_styles.h"

namespace isobar::views {
namespace {

double figureOf(const profiler::NameStatistics& row, int column) {
  return std::array<double, StatisticsTable::ColumnCount>{0,
                                                          1.0 * int{row.kind},
                                                          1.0 * row.count,
                                                          1.0 * row.totalNs,
                                                          1.0 * row.medianNs,
                                                          1.0 * row.p95Ns,
                                                          1.0 * row.maxNs}[column];
}

}  // namespace

QString StatisticsTable::labelOf(const profiler::NameStatistics& row) {
  return row.kind == wire::EventType::KERNEL ? kernelLabel(row.name) : text(row.name);
}

void StatisticsTable::show(std::vector<profiler::NameStatistics> rows) {
  beginResetModel();
  rows_ = std::move(rows);
  std::unordered_map<std::string, QString> labels;
  for (const profiler::NameStatistics& row : rows_) {
    if (sortColumn_ == Name) labels[row.name] = labelOf(row).toCaseFolded();
  }
  const auto isLess = [&](const profiler::NameStatistics& a, const profiler::NameStatistics& b) {
    return sortColumn_ == Name ? labels.at(a.name) < labels.at(b.name)
                               : figureOf(a, sortColumn_) < figureOf(b, sortColumn_);
  };
  if (sortColumn_ >= 0)
    std::ranges::stable_sort(rows_, [&](const auto& a, const auto& b) {
      return sortOrder_ == Qt::AscendingOrder ? isLess(a, b) : isLess(b, a);
    });
  endResetModel();
}

void StatisticsTable::sort(int column, Qt::SortOrder order) {
  sortColumn_ = column;
  sortOrder_ = order;
  show(rows_);
}

QVariant StatisticsTable::data(const QModelIndex& index, int role) const {
  const profiler::NameStatistics& row = rows_[index.row()];
  const int column = index.column();
  if (role == Qt::DisplayRole) {
    return column == Name    ? labelOf(row)
           : column == Kind  ? profiler::kindName(row.kind)
           : column == Count ? QString::number(row.count)
                             : durationLabel(figureOf(row, column));
  }
  if (role == Qt::DecorationRole && column == Name) {
    wire::EventType type;
    type.set_kind(row.kind);
    type.set_name(row.name);
    return eventColour(recording_, type);
  }
  if (role == Qt::ToolTipRole && column == Name) return plainTooltip(text(row.name).left(1500));
  return role == Qt::ToolTipRole || role == Qt::TextAlignmentRole ? headerData(column, Qt::Horizontal, role)
                                                                  : QVariant();
}

QVariant StatisticsTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>((section <= Kind ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
  if (role == Qt::DisplayRole)
    return QStringList{tr("Name"), tr("Kind"), tr("Count"), tr("Total"), tr("Median"), tr("p95"), tr("Most")}[section];
  if (role != Qt::ToolTipRole) return {};
  return QStringList{tr("Double-click a name to find it in the timeline."),
                     tr("Kernels, copies and memsets ran on a device; the rest on the host."),
                     tr("Events that touch the range. Each counts whole."),
                     tr("The sum of their durations, overlaps included."),
                     tr("Half of them took no longer."),
                     tr("95% of them took no longer."),
                     tr("The longest of them.")}[section];
}

}  // namespace isobar::views
