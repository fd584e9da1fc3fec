#include "app/desktop/regions_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

using views::kEarthRadius;

void addRow(QTableWidget& table, const QString& region) {
  const int row = table.rowCount();
  table.insertRow(row);
  for (int column = 0; column < table.columnCount(); ++column) {
    table.setItem(row, column, new QTableWidgetItem(region.section(',', column, column).trimmed()));
    table.item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
  }
  table.setCurrentCell(row, 0);
}

/// The worker checks what is typed, as it does every setting.
QStringList rowsOf(const QTableWidget& table) {
  QStringList regions;
  for (int row = 0; row < table.rowCount(); ++row) {
    QStringList numbers;
    for (int column = 0; column < table.columnCount(); ++column)
      numbers << table.item(row, column)->text().trimmed().replace(',', '.');
    regions << numbers.join(',');
  }
  return regions;
}

}  // namespace

QStringList regionsOf(const QString& setting) { return setting.split(';', Qt::SkipEmptyParts); }

QString usualRegion(double latitude, double longitude, double planetRadius) {
  const double kilometres = 1500 * (planetRadius > 0 ? planetRadius / kEarthRadius : 1);
  return QString("%1,%2,%3,1")
      .arg(latitude, 0, 'f', 1)
      .arg(longitude, 0, 'f', 1)
      .arg(QString::number(kilometres, 'g', 2).toDouble());
}

void askForRegions(QWidget* parent, const QStringList& regions, double planetRadius,
                   std::function<void(const QStringList&)> use) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("regionsDialog");
  dialog->setWindowTitle(QDialog::tr("Refined regions"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* table = new QTableWidget(0, 4);
  table->setObjectName("regions");
  table->setHorizontalHeaderLabels({QDialog::tr("Latitude (°N)"), QDialog::tr("Longitude (°E)"),
                                    QDialog::tr("Radius (km)"), QDialog::tr("Halvings")});
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  for (const QString& region : regions) addRow(*table, region);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QPushButton* add = buttons->addButton(QDialog::tr("&Add"), QDialogButtonBox::ResetRole);
  QPushButton* remove = buttons->addButton(QDialog::tr("&Remove"), QDialogButtonBox::ResetRole);
  add->setObjectName("addRegion");
  remove->setObjectName("removeRegion");
  QObject::connect(add, &QPushButton::clicked, table, [=] { addRow(*table, usualRegion(45, 0, planetRadius)); });
  QObject::connect(remove, &QPushButton::clicked, table, [table] { table->removeRow(table->currentRow()); });
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, use = std::move(use)] {
    table->setCurrentItem(nullptr);  // Ends an edit that is under way.
    dialog->accept();
    if (rowsOf(*table) != regions) use(rowsOf(*table));
  });

  QLabel* note = views::plainLabel(
      views::Voice::Quiet,
      QDialog::tr("Cells within a region are halved in width, up to three times, besides any that the case refines. A "
                  "region can also be added from the map's menu. A change starts a new run."));
  note->setWordWrap(true);
  auto* layout = new QVBoxLayout(dialog);
  for (QWidget* part : std::initializer_list<QWidget*>{note, table, buttons}) layout->addWidget(part);
  dialog->resize(32 * dialog->fontMetrics().height(), 16 * dialog->fontMetrics().height());
  dialog->open();
}

}  // namespace isobar::app
