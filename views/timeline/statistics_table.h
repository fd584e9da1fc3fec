#pragma once

#include <QAbstractTableModel>
#include <QCoreApplication>

#include "profiler/trace/statistics.h"

namespace isobar::views {

/// One row for each name.
class StatisticsTable final : public QAbstractTableModel {
  Q_DECLARE_TR_FUNCTIONS(StatisticsTable)

 public:
  enum Column { Name, Kind, Count, Total, Median, P95, Most, ColumnCount };

  StatisticsTable(const profiler::Recording& recording, QObject* parent)
      : QAbstractTableModel(parent), recording_(recording) {}

  void show(std::vector<profiler::NameStatistics> rows);
  const std::vector<profiler::NameStatistics>& rows() const { return rows_; }
  static QString labelOf(const profiler::NameStatistics& row);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& = {}) const override { return ColumnCount; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  const profiler::Recording& recording_;
  std::vector<profiler::NameStatistics> rows_;
  int sortColumn_ = -1;
  Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
};

}  // namespace isobar::views
