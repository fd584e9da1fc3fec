#include "app/desktop/settings_bar.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QStandardItemModel>

#include "app/desktop/regions_dialog.h"
#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/shared_files.h"
#include "views/style/theme.h"

namespace isobar::app {

using views::sharedFolder;
using views::text;

namespace {

constexpr const char* kRefine = "refine";
constexpr const char* kTransform = "transform";
constexpr const char* kVariant = "variant";
constexpr const char* kPrecision = "precision";

QString valueIn(const google::protobuf::Map<std::string, std::string>& settings, const std::string& name) {
  return settings.contains(name) ? text(settings.at(name)) : QString();
}

/// A file brings its own sizes and precision, and a filter has either a response or a cut-off.
bool takesPlaceOf(const std::string& setting, const std::string& other) {
  return (setting == "input" && (other == "size" || other == "rows" || other == "batch" || other == kPrecision))
         || (setting == "response" && other == "cutoff") || (setting == "cutoff" && other == "response");
}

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
      device_(new QComboBox),
      ranks_(new QSpinBox) {
  setObjectName("settingsBar");
  layout()->setSpacing(4);
  workload_->setObjectName("workload");
  workload_->setAccessibleName(tr("Workload"));
  workload_->setToolTip(tr("Workload"));
  device_->setObjectName("device");
  device_->setAccessibleName(tr("Device"));
  device_->setMaximumWidth(17 * fontMetrics().height());
  for (QComboBox* box : {workload_, device_}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addWidget(workload_);
  afterControls_ = addWidget(caption({}));
  addWidget(device_);
  addRanks();

  connect(workload_, &QComboBox::activated, this, [this] {
    addControls();
    request().settings().contains("file") && kernelPath_.isEmpty() ? askForKernel() : start();
  });
  connect(device_, &QComboBox::activated, this, &SettingsBar::changeDevice);
  connect(&controller, &RunController::greeted, this, &SettingsBar::listChoices);
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Run) showRun();
  });
  connect(&controller, &RunController::startRefused, this, [this] {
    if (model_.isLive()) showRun();
  });
  connect(&model, &views::RunModel::refinementRequested, this, [this](const wire::Place& place) {
    if (isVisible())
      setRegions(
          regions() << usualRegion(place.latitude(), place.longitude(), model_.recording().run().planet_radius()));
  });
}

void SettingsBar::addRanks() {
  views::describeControl(*ranks_, "ranks", tr("MPI ranks that share the model; a change starts it again"));
  ranks_->setRange(1, 256);
  ranks_->setKeyboardTracking(false);
  rankActions_ = {addWidget(caption(tr("Ranks"))), addWidget(ranks_)};
  connect(ranks_, &QSpinBox::valueChanged, this, [this](int ranks) {
    Placement place = controller_.placement();
    place.ranks = ranks;
    controller_.place(place);
    start();
  });
}

void SettingsBar::listChoices() {
  const wire::Hello& hello = controller_.hello();
  const QSignalBlocker quiet(ranks_);
  ranks_->setValue(hello.ranks());
  ranks_->setEnabled(hello.ranks() == controller_.placement().ranks);  // Or else the launcher decides.
  std::string devices;
  for (const wire::Device& device : hello.devices()) devices += device.SerializeAsString();
  if (std::exchange(listed_, devices) == devices) return;
  device_->clear();
  const bool isFirst = workload_->count() == 0;
  for (int index = 0; isFirst && index < hello.workloads_size(); ++index) {
    const wire::WorkloadType& type = hello.workloads(index);
    if (type.reads_fields()) continue;
    workload_->addItem(text(type.name()), index);
    workload_->setItemData(workload_->count() - 1, views::plainTooltip(text(type.summary())), Qt::ToolTipRole);
  }
  for (const wire::Device& device : hello.devices()) {
    const QString name = text(device.name()).remove("NVIDIA ");
    device_->addItem(device.backend() == "cuda"     ? tr("GPU %1: %2").arg(device.index()).arg(name)
                     : device.backend() == "openmp" ? tr("CPU × %1").arg(device.units())
                                                    : tr("CPU, serial"));
  }
  device_->setToolTip(hello.why_no_gpu().empty() ? QString() : views::plainTooltip(text(hello.why_no_gpu())));
  controlsFor_ = -1;  // Which variants can run depends on the devices.
  addControls();
  showRun();
}

void SettingsBar::addControls() {
  if (controlsFor_ == workload_->currentIndex()) return;
  std::vector<QString>& left = remembered_[std::exchange(controlsFor_, workload_->currentIndex())];
  left.clear();
  for (const Control& control : controls_) left.push_back(control.read());
  for (const Control& control : std::exchange(controls_, {})) qDeleteAll(control.actions);
  inherited_.clear();
  for (QAction* action : rankActions_)
    action->setVisible(controller_.hello().workloads(workload_->currentData().toInt()).takes_ranks());
  for (const wire::Parameter& parameter :
       controller_.hello().workloads(workload_->currentData().toInt()).parameters()) {
    QWidget* control = makeControl(parameter);
    const std::vector<QString>& before = remembered_[controlsFor_];
    controls_.back().write(
        before.size() >= controls_.size() ? before[controls_.size() - 1] : text(parameter.fallback()), {});
    if (!control) continue;
    control->setObjectName(text(parameter.name()));
    control->setAccessibleName(text(parameter.label()));
    control->setToolTip(views::plainTooltip(text(parameter.help())));
    const bool speaksForItself = parameter.takes_toml() || parameter.kind() == wire::Parameter::ARRAY
                                 || parameter.name() == kPrecision || parameter.name() == kTransform;
    QList<QAction*>& actions = controls_.back().actions;
    if (!speaksForItself) actions << insertWidget(afterControls_, caption(text(parameter.label())));
    actions << insertWidget(afterControls_, control);
  }
  showWhatApplies();
}

bool SettingsBar::applies(const wire::Parameter& parameter) const {
  return parameter.only_with().empty() || std::ranges::any_of(controls_, [&](const Control& other) {
           return std::ranges::count(parameter.only_with(), other.read().toStdString()) > 0;
         });
}

void SettingsBar::showWhatApplies() {
  for (const Control& control : controls_) {
    for (QAction* action : control.actions) action->setVisible(applies(control.parameter));
  }
}

/// Null for a hidden setting, whose value is only kept.
QWidget* SettingsBar::makeControl(const wire::Parameter& parameter) {
  if (parameter.is_hidden()) {
    const auto kept = std::make_shared<QString>();
    controls_.push_back(
        {parameter, [kept] { return *kept; }, [kept](const QString& value, const QString&) { *kept = value; }});
    return nullptr;
  }
  if (parameter.kind() == wire::Parameter::FILE) return makeKernelButton(parameter);
  if (parameter.kind() == wire::Parameter::ARRAY) return makeArrayButton(parameter);
  if (parameter.kind() == wire::Parameter::CHOICE) return makeChoice(parameter);
  return parameter.name() == kRefine ? makeRegionsButton(parameter) : makeEditor(parameter);
}

/// A run's settings name the file without its folder. Only a path that the user chose here is ever run.
QWidget* SettingsBar::makeKernelButton(const wire::Parameter& parameter) {
  auto* button = new QPushButton;
  connect(button, &QPushButton::clicked, this, &SettingsBar::askForKernel);
  const auto write = [this, button](const QString& value, const QString&) {
    if (QFileInfo(value).fileName() != QFileInfo(kernelPath_).fileName()) kernelPath_.clear();
    button->setText(value.isEmpty() ? tr("Choose…") : QFileInfo(value).fileName().replace('&', "&&"));
  };
  controls_.push_back({parameter, [this] { return kernelPath_; }, write});
  return button;
}

QWidget* SettingsBar::makeArrayButton(const wire::Parameter& parameter) {
  auto* button = new QPushButton;
  const auto current = std::make_shared<QString>();
  button->setMenu(new QMenu(button));
  button->menu()->addAction(tr("&Open…"), this, [=, this] {
    views::askToOpen(window(), text(parameter.label()), tr("NumPy arrays (*.npy)"), QFileInfo(*current).path(),
                     [this, parameter](const QString& path) { change(parameter, path); });
  });
  QAction* none = button->menu()->addAction(tr("&None"), this, [this, parameter] { change(parameter, {}); });
  const auto write = [=, this](const QString& value, const QString&) {
    // A capture has only the name, and is run again without the file.
    *current = model_.source() == views::RunModel::Source::File && !QFileInfo(value).isAbsolute() ? QString() : value;
    const QString name =
        fontMetrics().elidedText(QFileInfo(value).fileName(), Qt::ElideMiddle, 7 * fontMetrics().height());
    button->setText(value.isEmpty() ? text(parameter.label()) : QString(name).replace('&', "&&"));
    none->setEnabled(!value.isEmpty());
  };
  controls_.push_back({parameter, [current] { return *current; }, write});
  return button;
}

QWidget* SettingsBar::makeChoice(const wire::Parameter& parameter) {
  auto* box = new QComboBox;
  box->setMaxVisibleItems(24);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaximumWidth(12 * fontMetrics().height());
  for (const std::string& choice : parameter.choices()) box->addItem(text(choice), text(choice));
  for (const wire::Variant& variant : controller_.hello().workloads(workload_->currentData().toInt()).variants()) {
    if (parameter.name() != kVariant) break;
    QStandardItem& item = *static_cast<QStandardItemModel*>(box->model())->item(box->findData(text(variant.name())));
    const std::string whyNot = variant.backend() == "cuda" ? controller_.hello().why_no_gpu() : "";
    item.setToolTip(views::plainTooltip(text(variant.idea() + " " + whyNot).trimmed()));
    item.setEnabled(whyNot.empty());
  }
  if (parameter.takes_toml()) box->addItem(tr("Open %1 file…").arg(text(parameter.label()).toLower()));

  const auto current = std::make_shared<QString>();
  const auto write = [=](const QString& value, const QString&) {
    if (parameter.takes_toml() && !value.isEmpty() && box->findData(value) < 0)
      box->insertItem(box->count() - 1, QFileInfo(value).fileName(), value);
    box->setCurrentIndex(std::max(box->findData(*current = value), 0));
  };
  controls_.push_back({parameter, [current] { return *current; }, write});
  connect(box, &QComboBox::activated, this, [=, this] {
    if (box->currentData().isValid()) return change(parameter, box->currentData().toString());
    const QString title = box->currentText().chopped(1);
    write(QString(*current), {});
    views::askToOpen(window(), title, tr("TOML files (*.toml)"),
                     QFileInfo(*current).isAbsolute() ? QFileInfo(*current).path() : sharedFolder("cases"),
                     [this, parameter](const QString& path) { change(parameter, path); });
  });
  return box;
}

QWidget* SettingsBar::makeRegionsButton(const wire::Parameter& parameter) {
  auto* button = new QPushButton;
  const auto current = std::make_shared<QString>();
  const auto write = [button, current](const QString& value, const QString&) {
    const qsizetype count = regionsOf(*current = value).size();
    button->setText(count == 0 ? tr("none…") : count == 1 ? tr("1 region…") : tr("%1 regions…").arg(count));
  };
  controls_.push_back({parameter, [current] { return *current; }, write});
  connect(button, &QPushButton::clicked, this, [this] {
    askForRegions(window(), regions(), model_.recording().run().planet_radius(),
                  [this](const QStringList& edited) { setRegions(edited); });
  });
  return button;
}

/// The worker checks what is typed, so the window and the command line refuse the same things in the same words.
QWidget* SettingsBar::makeEditor(const wire::Parameter& parameter) {
  auto* edit = new QLineEdit;
  edit->setAlignment(Qt::AlignRight);
  const bool isText = parameter.kind() == wire::Parameter::TEXT;
  edit->setFixedWidth(fontMetrics().horizontalAdvance(
      QString::number(isText ? 1e12 : std::min(parameter.maximum(), 1e6), 'f', 0) + "88"));
  connect(edit, &QLineEdit::editingFinished, this, [this, edit, parameter] {
    if (!edit->isModified()) return;
    edit->setModified(false);
    edit->clearFocus();  // So that Space runs again.
    QString typed = edit->text().trimmed();
    change(parameter, parameter.kind() == wire::Parameter::REAL ? typed.replace(',', '.') : typed);
  });
  const auto write = [edit, parameter](const QString& value, const QString& chosen) {
    const QString implied = parameter.fallback().empty() ? chosen : text(parameter.fallback());
    const bool isReal = parameter.kind() == wire::Parameter::REAL;
    edit->setPlaceholderText(implied.isEmpty() ? tr("auto")
                             : isReal          ? views::numberLabel(implied.toDouble())
                                               : implied);
    edit->setText(value);
    edit->setCursorPosition(0);
  };
  controls_.push_back({parameter, [edit] { return edit->text().trimmed(); }, write});
  return edit;
}

void SettingsBar::change(const wire::Parameter& parameter, const QString& value) {
  inherited_.erase(parameter.name());
  const bool isMethod = parameter.name() == kVariant || parameter.name() == kPrecision;
  const bool wasBound = !backendOfVariant().empty();
  for (const Control& control : controls_) {
    const std::string& name = control.parameter.name();
    // What came with the old case goes with it, as do levels and a time step, which may not suit the new one at all.
    // A time step that was never typed suits only the old mesh.
    const bool isInherited = inherited_.contains(name) && name != parameter.name();
    const bool lapses = parameter.takes_toml()
                            ? isInherited || control.parameter.is_hidden() || name == "dt" || name == "levels"
                            : isInherited && name == "dt" && !isMethod;
    if (name == parameter.name() || lapses) control.write(lapses ? text(control.parameter.fallback()) : value, {});
    if (!value.isEmpty() && takesPlaceOf(parameter.name(), name)) control.write({}, {});
  }
  if (parameter.name() == kVariant) {
    // A variant brings its own precision, and its own device if it is bound to one.
    if (const Control* precision = controlNamed(kPrecision); precision && !controlNamed(kTransform))
      precision->write({}, {});
    const bool isOnGpu = request().backend() == "cuda";
    const std::string backend = backendOfVariant();
    if (backend.empty() ? wasBound && !isOnGpu : backend != request().backend()) device_->setCurrentIndex(-1);
  }
  start(isMethod);
}

void SettingsBar::start(bool keepsState) {
  wire::Start start = request();
  start.set_keeps_state(keepsState);
  controller_.start(start);
}

void SettingsBar::changeDevice() {
  if (const std::string backend = backendOfVariant(); !backend.empty() && backend != request().backend())
    controlNamed(kVariant)->write(text(controlNamed(kVariant)->parameter.fallback()), {});
  start(true);
}

void SettingsBar::chooseVariant(const QString& name) {
  if (const Control* control = controlNamed(kVariant)) change(control->parameter, name);
}

auto SettingsBar::controlNamed(const std::string& name) const -> const Control* {
  const auto control = std::ranges::find(controls_, name, [](const Control& one) { return one.parameter.name(); });
  return control == controls_.end() ? nullptr : &*control;
}

std::string SettingsBar::backendOfVariant() const {
  const Control* control = controlNamed(kVariant);
  if (!control) return {};
  const auto& variants = controller_.hello().workloads(workload_->currentData().toInt()).variants();
  const auto variant = std::ranges::find(variants, control->read().toStdString(), &wire::Variant::name);
  return variant == variants.end() ? "" : variant->backend();
}

QString SettingsBar::chosen(const std::string& name) const {
  return valueIn(model_.recording().run().whole_settings(), name);
}

QStringList SettingsBar::regions() const { return regionsOf(valueIn(request().settings(), kRefine)); }

void SettingsBar::setRegions(const QStringList& regions) {
  if (const Control* control = controlNamed(kRefine)) change(control->parameter, regions.join(';'));
}

void SettingsBar::showRun() {
  const wire::RunInfo& run = model_.recording().run();
  const int workload = workload_->findText(text(run.workload()));
  if (workload < 0) return;
  workload_->setCurrentIndex(workload);
  addControls();
  if (model_.build() && model_.isLive()) kernelPath_ = text(model_.build()->description_path());
  const bool isCapture = model_.source() == views::RunModel::Source::File;
  for (const Control& control : controls_) {
    // Only the request has a file's folder. A capture lacks it, but has what was read from the file.
    const std::string& name = control.parameter.name();
    QString value = valueIn(controller_.running().settings(), name);
    if (value.isEmpty())
      value = isCapture && control.parameter.is_hidden() ? chosen(name) : valueIn(run.settings(), name);
    control.write(value, chosen(name));
  }
  showWhatApplies();
  device_->setPlaceholderText(tr("Fastest"));
  if (isCapture) device_->setCurrentIndex(-1);
  for (int index = 0; model_.isLive() && index < controller_.hello().devices_size(); ++index) {
    const wire::Device& device = controller_.hello().devices(index);
    if (device.backend() == run.device().backend() && device.index() == run.device().index())
      device_->setCurrentIndex(index);
  }
}

void SettingsBar::askForKernel() {
  views::askToOpen(window(), tr("Open kernel"), tr("Kernel descriptions (*.toml)"),
                   kernelPath_.isEmpty() ? sharedFolder("kernels") : QFileInfo(kernelPath_).path(),
                   [this](const QString& path) { runKernel(path); });
}

void SettingsBar::runKernel(const QString& path) {
  wire::Start start;
  start.set_workload("custom");
  start.set_gpu(request().gpu());
  (*start.mutable_settings())["file"] = QFileInfo(path).absoluteFilePath().toStdString();
  controller_.start(start);
}

void SettingsBar::chooseDevice(wire::Start& request) const {
  if (const int index = device_->currentIndex(); index >= 0 && index < controller_.hello().devices_size()) {
    request.set_backend(controller_.hello().devices(index).backend());
    request.set_gpu(controller_.hello().devices(index).index());
  }
}

wire::Start SettingsBar::request() const {
  wire::Start start;
  start.set_workload(workload_->currentText().toStdString());
  chooseDevice(start);
  for (const Control& control : controls_) {
    if (applies(control.parameter))
      (*start.mutable_settings())[control.parameter.name()] = control.read().toStdString();
  }
  return start;
}

}  // namespace isobar::app
