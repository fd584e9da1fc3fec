#include "app/desktop/host_menu.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace isobar::app {
namespace {

void askForPlace(QWidget& window, const Placement& last, const std::function<void(Placement)>& use) {
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("hostDialog");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(RunController::tr("Run elsewhere"));
  dialog->setMinimumWidth(30 * window.fontMetrics().height());
  auto* form = new QFormLayout(dialog);
  const auto addLine = [&](const char* name, const QString& label, const QString& value, const QString& example) {
    auto* edit = new QLineEdit(value);
    edit->setObjectName(name);
    edit->setPlaceholderText(example);
    form->addRow(label, edit);
    return edit;
  };
  const QLineEdit* host =
      addLine("host", RunController::tr("&Host"), last.host, RunController::tr("As for ssh; empty for this computer"));
  const QLineEdit* launcher = addLine("launcher", RunController::tr("&Launcher"), last.launcher,
                                      RunController::tr("None, or such as srun -p gpu"));
  const QLineEdit* program =
      addLine("program", RunController::tr("&Program"), last.program, RunController::tr("isobar, or its path there"));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
    use({host->text().trimmed(), launcher->text().trimmed(), program->text().trimmed()});
  });
  dialog->open();
}

}  // namespace

QMenu* makeHostMenu(QWidget& window, const RunController& controller, std::function<void(Placement)> use) {
  auto* menu = new QMenu(RunController::tr("Run &on"), &window);
  menu->setObjectName("hostMenu");
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &window, &controller, use = std::move(use)] {
    menu->clear();
    const QList<Placement> places = QList{Placement()} + Placement::remembered();
    for (const Placement& place : places) {
      QAction* action =
          menu->addAction(place.isHere() ? RunController::tr("&This computer") : place.name().replace('&', "&&"), menu,
                          [=] { use(place); });
      action->setCheckable(true);
      action->setChecked(place.name() == controller.placement().name());
    }
    menu->addSeparator();
    menu->addAction(RunController::tr("&Another host or launcher…"), menu,
                    [&, use] { askForPlace(window, controller.placement(), use); });
    menu->addAction(RunController::tr("&Forget these"), menu, &Placement::forgetAll)->setEnabled(places.size() > 1);
  });
  return menu;
}

}  // namespace isobar::app
