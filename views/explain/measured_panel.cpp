#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>

#include "views/explain/explain_panels.h"
#include "views/style/theme.h"

namespace isobar::views {

MeasuredPanel::MeasuredPanel(RunModel& model, const char* name)
    : model_(model),
      summary_(plainLabel()),
      button_(new QPushButton(QCoreApplication::translate("MeasuredPanel", "Measure"))) {
  setObjectName(name);
  summary_->setObjectName(objectName() + "Summary");
  summary_->setWordWrap(true);
  button_->setObjectName(objectName() + "Measure");
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->setSpacing(8);
  heading->addWidget(summary_, 1);
  heading->addWidget(button_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(heading);
  connect(button_, &QPushButton::clicked, this, [this] {
    if (const wire::KernelInfo* kernel = model_.selectedKernel()) measure(*kernel);
  });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (!isVisible()) return;
    if (changes & RunModel::Selection) measureIfMissing();
    if (changes & (RunModel::Selection | RunModel::Kernels | RunModel::Findings)) refreshAll();
  });
}

void MeasuredPanel::setContent(QWidget* content) { static_cast<QVBoxLayout*>(layout())->addWidget(content, 1); }

void MeasuredPanel::showEvent(QShowEvent*) {
  measureIfMissing();
  refreshAll();
}

void MeasuredPanel::measureIfMissing() {
  if (const wire::KernelInfo* kernel = model_.selectedKernel(); kernel && model_.isGpu() && !hasResult(*kernel))
    measure(*kernel);
}

void MeasuredPanel::refreshAll() {
  const wire::KernelInfo* kernel = model_.isGpu() ? model_.selectedKernel() : nullptr;
  const QString summary = refresh(kernel);
  summary_->setText(
      kernel ? summary
             : QCoreApplication::translate("MeasuredPanel", "This needs a run on a GPU, or a capture of one."));
  button_->setVisible(!model_.isTrace());
  button_->setEnabled(kernel && model_.isLive());
}

}  // namespace isobar::views
