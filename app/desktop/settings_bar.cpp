#include "app/desktop/settings_bar.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QDir>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QPushButton>

#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

namespace isobar::app {

using views::text;

namespace {

QLabel* caption(const QString& words) {
  QLabel* label = views::plainLabel(views::Voice::Quiet, words);
  label->setContentsMargins(8, 0, 0, 0);
  return label;
}

}  // namespace

SettingsBar::SettingsBar(const views::RunModel& model, RunController& controller)
    : QToolBar(tr("Settings")),
      model_(model),
      controller_(controller),
      workload_(new QComboBox),
      device_(new QComboBox) {
  setObjectName("settingsBar");
  layout()->setSpacing(4);
  workload_->setObjectName("workload");
  workload_->setAccessibleName(tr("Workload"));
  device_->setObjectName("device");
  device_->setAccessibleName(tr("Device"));
  device_->setMaximumWidth(18 * fontMetrics().height());
  for (QComboBox* box : {workload_, device_}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addWidget(caption(tr("Workload")));
  addWidget(workload_);
  afterControls_ = addWidget(caption(tr("Device")));
  addWidget(device_);

  connect(workload_, &QComboBox::activated, this, [this] {
    addControls();
    request().settings().contains("file") && kernelPath_.isEmpty() ? askForKernel() : start();
  });
  connect(device_, &QComboBox::activated, this, &SettingsBar::start);
  connect(&controller, &RunController::greeted, this, &SettingsBar::listChoices);
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Run) showRun();
  });
  connect(&controller, &RunController::startRefused, this, [this] {
    if (model_.isLive()) showRun();
  });
}

void SettingsBar::listChoices() {
  if (workload_->count() > 0) return;  // A restarted worker lists the same.
  const wire::Hello& hello = controller_.hello();
  for (const wire::WorkloadType& type : hello.workloads()) {
    workload_->addItem(text(type.name()));
    workload_->setItemData(workload_->count() - 1, views::plainTooltip(text(type.summary())), Qt::ToolTipRole);
  }
  for (const wire::Device& device : hello.devices()) {
    const QString name = text(device.name());
    device_->addItem(device.backend() == "cuda"     ? tr("GPU %1: %2").arg(device.index()).arg(name)
                     : device.backend() == "openmp" ? tr("CPU, OpenMP × %1").arg(device.units())
                                                    : tr("CPU, serial"));
  }
  if (!hello.why_no_gpu().empty()) device_->setToolTip(views::plainTooltip(text(hello.why_no_gpu())));
  addControls();
  showRun();
}

void SettingsBar::addControls() {
  if (controlsFor_ == workload_->currentIndex()) return;
  std::vector<QString>& left = remembered_[std::exchange(controlsFor_, workload_->currentIndex())];
  left.clear();
  for (const Control& control : controls_) left.push_back(control.read());
  controls_.clear();
  qDeleteAll(std::exchange(controlActions_, {}));
  for (const wire::Parameter& parameter : controller_.hello().workloads(controlsFor_).parameters()) {
    QWidget* control = makeControl(parameter);
    control->setObjectName(text(parameter.name()));
    control->setAccessibleName(text(parameter.label()));
    control->setToolTip(views::plainTooltip(text(parameter.help())));
    const std::vector<QString>& before = remembered_[controlsFor_];
    controls_.back().write(before.size() >= controls_.size() ? before[controls_.size() - 1]
                                                             : text(parameter.fallback()));
    controlActions_ << insertWidget(afterControls_, caption(text(parameter.label())))
                    << insertWidget(afterControls_, control);
  }
}

QWidget* SettingsBar::makeControl(const wire::Parameter& parameter) {
  if (parameter.kind() == wire::Parameter::FILE) {
    // A run's settings name the file without its folder. Only a path that the user chose here is ever run.
    auto* button = new QPushButton;
    connect(button, &QPushButton::clicked, this, &SettingsBar::askForKernel);
    controls_.push_back({parameter.name(), [this] { return kernelPath_; },
                         [this, button](const QString& value) {
                           if (QFileInfo(value).fileName() != QFileInfo(kernelPath_).fileName()) kernelPath_.clear();
                           button->setText(value.isEmpty() ? tr("Choose…")
                                                           : QFileInfo(value).fileName().replace('&', "&&"));
                         }});
    return button;
  }
  if (parameter.kind() == wire::Parameter::CHOICE || parameter.power_of_two()) {
    auto* box = new QComboBox;
    for (const std::string& choice : parameter.choices()) box->addItem(text(choice));
    for (qint64 size = 1; parameter.power_of_two() && size <= parameter.maximum(); size *= 2) {
      if (size >= parameter.minimum()) box->addItem(QString::number(size));
    }
    connect(box, &QComboBox::activated, this, &SettingsBar::start);
    controls_.push_back({parameter.name(), [box] { return box->currentText(); },
                         [box](const QString& value) { box->setCurrentText(value); }});
    return box;
  }
  // The worker checks what is typed, so the window and the command line refuse the same things in the same words.
  auto* edit = new QLineEdit;
  edit->setPlaceholderText(parameter.fallback().empty() ? tr("auto") : text(parameter.fallback()));
  edit->setAlignment(Qt::AlignRight);
  edit->setFixedWidth(fontMetrics().horizontalAdvance(QString::number(parameter.maximum(), 'f', 0) + "888"));
  connect(edit, &QLineEdit::editingFinished, this, [this, edit] {
    if (!edit->isModified()) return;
    edit->setModified(false);
    edit->clearFocus();  // So that Space runs again.
    start();
  });
  controls_.push_back({parameter.name(), [edit] { return edit->text().trimmed(); },
                       [edit](const QString& value) { edit->setText(value); }});
  return edit;
}

void SettingsBar::showRun() {
  const wire::RunInfo& run = model_.recording().run();
  const int workload = workload_->findText(text(run.workload()));
  if (workload < 0) return;
  workload_->setCurrentIndex(workload);
  addControls();
  if (model_.build() && model_.isLive()) kernelPath_ = text(model_.build()->description_path());
  for (const Control& control : controls_) {
    const auto setting = run.settings().find(control.name);
    control.write(setting == run.settings().end() ? QString() : text(setting->second));
  }
  device_->setPlaceholderText(tr("Fastest here"));
  if (model_.source() == views::RunModel::Source::File) device_->setCurrentIndex(-1);
  for (int index = 0; model_.isLive() && index < controller_.hello().devices_size(); ++index) {
    const wire::Device& device = controller_.hello().devices(index);
    if (device.backend() == run.device().backend() && device.index() == run.device().index())
      device_->setCurrentIndex(index);
  }
}

void SettingsBar::askForKernel() {
  const QString folder = kernelPath_.isEmpty() ? QCoreApplication::applicationDirPath() + "/../share/isobar/kernels"
                                               : QFileInfo(kernelPath_).path();
  views::askToOpen(window(), tr("Open kernel"), tr("Kernel descriptions (*.toml)"), QDir::cleanPath(folder),
                   [this](const QString& path) { runKernel(path); });
}

void SettingsBar::runKernel(const QString& path) {
  wire::Start start;
  start.set_workload("custom");
  start.set_gpu(request().gpu());
  (*start.mutable_settings())["file"] = QFileInfo(path).absoluteFilePath().toStdString();
  controller_.start(start);
}

wire::Start SettingsBar::request() const {
  wire::Start start;
  start.set_workload(workload_->currentText().toStdString());
  if (const int index = device_->currentIndex(); index >= 0 && index < controller_.hello().devices_size()) {
    start.set_backend(controller_.hello().devices(index).backend());
    start.set_gpu(controller_.hello().devices(index).index());
  }
  for (const Control& control : controls_) (*start.mutable_settings())[control.name] = control.read().toStdString();
  return start;
}

}  // namespace isobar::app
