#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <array>

#include "views/model/run_model.h"
#include "views/model/throttle.h"

namespace isobar::views {

/// One row for each tunable kernel, with its figures at its present shape.
class KernelTableModel final : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { Name, Shape, Share, Time, Occupancy, Bandwidth, ColumnCount };

  explicit KernelTableModel(const RunModel& model, QObject* parent = nullptr);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& = {}) const override { return ColumnCount; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Row {
    std::array<QString, ColumnCount> cells;
    QString summary;
    QColor colour;
  };

  void refresh();

  const RunModel& model_;
  std::vector<Row> rows_;
  Throttle throttle_;
};

}  // namespace isobar::views
