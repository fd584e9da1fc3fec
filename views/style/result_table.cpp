#include "views/style/result_table.h"

#include <QHeaderView>
#include <QTreeWidget>

#include "views/model/labels.h"

namespace isobar::views {
namespace {

int alignmentOf(int column) { return (column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter; }

}  // namespace

QTreeWidget* makeResultTable(const char* name, const QString& meaning, const QStringList& headings) {
  auto* table = new QTreeWidget;
  table->setObjectName(name);
  table->setAccessibleName(meaning);
  table->setHeaderLabels(headings);
  table->setRootIsDecorated(false);
  table->setAlternatingRowColors(true);
  table->setUniformRowHeights(true);
  table->setFrameShape(QFrame::NoFrame);
  table->setIconSize({10, 10});
  table->header()->setStretchLastSection(false);
  table->header()->setSectionsMovable(false);
  table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  for (int column = 0; column < headings.size(); ++column)
    table->headerItem()->setTextAlignment(column, Qt::Alignment(alignmentOf(column)));
  return table;
}

void keepRows(QTreeWidget& table, int count) {
  while (table.topLevelItemCount() > count) delete table.topLevelItem(count);
  while (table.topLevelItemCount() < count) table.addTopLevelItem(new QTreeWidgetItem);
}

void fillRow(QTreeWidgetItem& row, const QStringList& cells, const QString& tooltip, QPalette::ColorRole ink) {
  for (int column = 0; column < cells.size(); ++column) {
    row.setText(column, cells[column]);
    const QFontMetrics metrics = row.treeWidget()->fontMetrics();
    row.setSizeHint(column, {metrics.horizontalAdvance(cells[column]) + (column == 0 ? 22 : 12), metrics.height() + 3});
    row.setTextAlignment(column, Qt::Alignment(alignmentOf(column)));
    row.setToolTip(column, tooltip.isEmpty() ? QString() : plainTooltip(tooltip));
    row.setData(column, Qt::ForegroundRole,
                ink == QPalette::Text ? QVariant() : row.treeWidget()->palette().brush(ink));
  }
}

}  // namespace isobar::views
