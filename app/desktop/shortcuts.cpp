#include "app/desktop/shortcuts.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QTreeWidget>

#include "views/style/result_table.h"

namespace isobar::app {
namespace {

using KeyRows = QList<QStringList>;

KeyRows keysOfActions(const QWidget& window) {
  KeyRows rows;
  for (const QAction* action : window.findChildren<QAction*>()) {
    const QStringList row{action->text().remove('&').remove("…"),
                          QKeySequence::listToString(action->shortcuts(), QKeySequence::NativeText).replace(';', ',')};
    const bool isLive = action->parent() == &window || !window.inherits("isobar::app::LessonWindow");
    if (isLive && !row[1].isEmpty() && !rows.contains(row)) rows << row;
  }
  return rows;
}

}  // namespace

void showShortcuts(QWidget& window) {
  const auto tr = [](const char* words) { return QDialog::tr(words); };
  const QList<std::pair<QString, KeyRows>> groups{
      {tr("Anywhere"), keysOfActions(window)
                           << QStringList{tr("The next control; the one before"), tr("Tab; Shift+Tab")}},
      {tr("On a slider"), {{tr("The next size; the one before"), tr("Up; Down")}}},
      {tr("In the timeline"),
       {{tr("Zoom in; out"), "W; S"},
        {tr("Pan"), "A; D"},
        {tr("Scroll the rows"), tr("Up; Down")},
        {tr("The step, or a trace's event, before; after"), tr("Left; Right")},
        {tr("Mark a range; mark the event; clear the mark"), tr("Shift+drag; M; Esc")},
        {tr("Zoom to the mark or the event"), "Z"},
        {tr("Go between a launch and its kernel"), "L"},
        {tr("Pin the event's row"), "P"},
        {tr("The whole run; the latest step"), tr("F; End")}}},
      {tr("On the map"),
       {{tr("Turn"), tr("Arrows")},
        {tr("Zoom in; out"), "+; -"},
        {tr("Tilt"), tr("Page Up; Page Down")},
        {tr("The first view"), tr("Home")},
        {tr("Clear the marks"), tr("Esc")}}},
      {tr("In the butterflies"), {{tr("Another stage; another row"), tr("Left, Right; Up, Down")}}}};
  QTreeWidget* table = views::makeResultTable("shortcutTable", tr("Keys"), {tr("Command"), tr("Keys")});
  table->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  QFont bold = window.font();
  bold.setBold(true);
  for (const auto& [heading, rows] : groups) {
    auto* group = new QTreeWidgetItem(table, {heading});
    group->setFont(0, bold);
    for (const QStringList& row : rows) views::fillRow(*new QTreeWidgetItem(group), row, {}, QPalette::Text);
  }
  table->expandAll();
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("shortcuts");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Keys"));
  (new QVBoxLayout(dialog))->addWidget(table);
  dialog->resize(32 * window.fontMetrics().height(), window.height() * 4 / 5);
  dialog->open();
}

}  // namespace isobar::app
