#pragma once

#include <QTableView>

namespace isobar::views {

class RunModel;

/// The kernel table; its current row is the selected kernel.
class KernelTable final : public QTableView {
 public:
  explicit KernelTable(RunModel& model);

  QSize sizeHint() const override;

 private:
  void showSelection();
  void fitColumns();
  void changeEvent(QEvent* event) override;
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

  RunModel& run_;
};

}  // namespace isobar::views
