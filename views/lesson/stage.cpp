#include "views/lesson/stage.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

#include "views/field/field_panel.h"
#include "views/inspect/inspect_panel.h"
#include "views/ladder/ladder_panel.h"
#include "views/lesson/pointer.h"
#include "views/transform/butterfly_diagram.h"

namespace isobar::views {

Stage::Stage(RunModel& model) : row_(new QHBoxLayout(this)) {
  setObjectName("stage");
  row_->setContentsMargins(7, 5, 7, 5);
  row_->setSpacing(10);
  for (const StageView& kind : stageViews()) {
    QWidget* made = views_[kind.name] = kind.make(model, jobs_[kind.name]);
    made->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row_->addWidget(made);
    made->hide();
  }
  field_ = static_cast<FieldPanel*>(views_["field"]);
  plots_ = static_cast<InspectPanel*>(views_["plots"]);
  pointer_ = new Pointer(this);
  for (const auto* box : findChildren<QSpinBox*>()) connect(box, &QSpinBox::valueChanged, this, &Stage::chosen);
  for (const auto* box : findChildren<QComboBox*>())
    connect(box, &QComboBox::currentIndexChanged, this, &Stage::chosen);
}

/// The views refer to the jobs.
Stage::~Stage() {
  disconnect();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void Stage::arrange(const QStringList& names) {
  for (const auto& [name, widget] : views_) {
    if (!names.contains(name)) widget->hide();
  }
  for (const QString& name : names) {
    row_->removeWidget(views_[name]);
    row_->addWidget(views_[name], stageView(name).width);
    views_[name]->show();
  }
  row_->activate();
}

void Stage::choose(const StageControl& control, const QString& value) {
  // The field view has pages of its own with the same controls.
  for (QWidget* widget : findChildren<QWidget*>(control.widget)) {
    if (auto* number = qobject_cast<QSpinBox*>(widget)) {
      number->setValue(value.toInt());
      emit number->valueChanged(number->value());  // The calculator then stops following the kernel.
    }
    if (auto* diagram = qobject_cast<ButterflyDiagram*>(widget); diagram && diagram->isVisible())
      diagram->setStage(value.toInt());
    if (auto* list = qobject_cast<QComboBox*>(widget)) {
      list->setCurrentIndex(std::max(
          0, control.values.isEmpty() ? list->findData(value) : static_cast<int>(control.values.indexOf(value))));
      emit list->activated(list->currentIndex());
    }
  }
}

void Stage::present(const Cue& cue) {
  arrange(cue.show);
  for (const StageControl& control : stageControls()) choose(control, cue.choices.value(control.key, control.fallback));
  QMap<QString, QString> ofMap = cue.view;
  const QMap<QString, QString> ofPlots = InspectPanel::takeOwn(ofMap);
  field_->restoreViewState(ofMap);
  plots_->restoreViewState(ofPlots);
  pickRung(cue.rung);
  const char* part = widgetOfPart(cue.watch);
  pointer_->pointAt(cue.show.contains(cue.watch) ? views_[cue.watch] : nullptr, part ? part : "");
  pointer_->raise();
  cue.show.contains("slider") ? view("slider").findChild<QWidget*>("sliderX")->setFocus() : setFocus();
}

void Stage::pickRung(const QString& name) {
  auto* rungs = view("ladder").findChild<QTreeWidget*>();
  rungs->setCurrentItem(rungs->findItems(name, Qt::MatchExactly).value(0));
}

QMap<QString, QString> Stage::choices() const {
  QMap<QString, QString> held;
  for (const StageControl& control : stageControls()) {
    const QWidget* widget = findChildren<QWidget*>(control.widget).back();
    if (const auto* number = qobject_cast<const QSpinBox*>(widget))
      held[control.key] = QString::number(number->value());
    if (const auto* list = qobject_cast<const QComboBox*>(widget))
      held[control.key] = control.values.value(list->currentIndex(), list->currentData().toString());
  }
  return held;
}

bool Stage::isSettled() const { return (!field_->isVisible() || field_->isSettled()) && plots_->isSettled(); }
QStringList Stage::unmetRequests() const { return field_->isVisible() ? field_->unmetRequests() : QStringList(); }

std::vector<SideJob*> Stage::jobs() {
  return {&static_cast<LadderPanel&>(view("ladder")).job(), &jobs_["lengths"], &jobs_["link"], &jobs_["scaling"]};
}

void Stage::measure(Need need) {
  const auto [name, button] = need == Need::Ladder   ? std::pair{"ladder", "climb"}
                              : need == Need::Survey ? std::pair{"lengths", "survey"}
                              : need == Need::Link   ? std::pair{"link", "measureLink"}
                                                     : std::pair{"scaling", "measureScaling"};
  view(name).findChild<QPushButton*>(button)->click();
}

void Stage::setSpotlight(bool isOn) { pointer_->setSpotlight(isOn); }

void Stage::resizeEvent(QResizeEvent*) { pointer_->setGeometry(rect()); }

}  // namespace isobar::views
