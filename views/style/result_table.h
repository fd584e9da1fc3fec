#pragma once

// A plain table of results: a name, and then figures aligned right.

#include <QPalette>
#include <QStringList>

class QTreeWidget;
class QTreeWidgetItem;

namespace isobar::views {

QTreeWidget* makeResultTable(const char* name, const QString& meaning, const QStringList& headings);

/// Adds or removes rows at the end. Those that stay keep their selection and their place in view.
void keepRows(QTreeWidget& table, int count);

void fillRow(QTreeWidgetItem& row, const QStringList& cells, const QString& tooltip,
             QPalette::ColorRole ink = QPalette::Text);

}  // namespace isobar::views
