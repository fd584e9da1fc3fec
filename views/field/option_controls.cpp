#include "views/field/option_controls.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QStandardItemModel>

#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

struct Item {
  QString label;
  QString key;
  bool isEnabled = true;
};

/// Items that are already there are kept, so that a list which is open is not disturbed.
void fill(QComboBox& box, const std::vector<Item>& items, const QString& current, const QString& whyDisabled) {
  auto& list = *static_cast<QStandardItemModel*>(box.model());
  list.setRowCount(static_cast<int>(items.size()));
  for (int row = 0; row < list.rowCount(); ++row) {
    if (!list.item(row)) list.setItem(row, new QStandardItem);
    QStandardItem& item = *list.item(row);
    item.setText(items[row].label);
    item.setData(items[row].key, Qt::UserRole);
    item.setEnabled(items[row].isEnabled);
    item.setToolTip(items[row].isEnabled ? QString() : whyDisabled);
  }
  box.setCurrentIndex(std::max(0, box.findData(current)));
  box.view()->setMinimumWidth(std::min(box.view()->sizeHintForColumn(0) + 40, 480));
}

}  // namespace

QComboBox* OptionControls::comboBox(const char* name, const QString& meaning, int characters) {
  auto* box = new QComboBox;
  describeControl(*box, name, meaning);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(characters);
  box->setMaxVisibleItems(24);
  return box;
}

void OptionControls::showOptions() {
  lacks_ = Lacks::of(model_);
  for (const auto& shower : optionShowers_) shower();
  showScene();
}

void OptionControls::showScene() {
  for (const auto& shower : sceneShowers_) shower();
}

QAbstractButton* OptionControls::flagBox(const char* name, const QString& label, const QString& meaning,
                                         bool ViewOptions::*option, Reason reason) {
  auto* box = new QCheckBox(label);
  describeControl(*box, name, meaning);
  connect(box, &QCheckBox::clicked, this, [this, option](bool isOn) {
    options_.*option = isOn;
    emit edited();
  });
  optionShowers_.emplace_back([=, this] {
    const QString whyNot = reason ? lacks_.*reason : QString();
    box->setChecked(options_.*option && whyNot.isEmpty());
    box->setEnabled(whyNot.isEmpty());
    box->setToolTip(whyNot.isEmpty() ? meaning : whyNot);
  });
  return box;
}

QComboBox* OptionControls::variableBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                                       std::function<bool(int)> isOffered, std::function<void()> afterChoice) {
  const bool isColours = option == &ViewOptions::variable;
  QComboBox* box = comboBox(name, meaning, isColours ? 8 : 16);
  connect(box, &QComboBox::activated, this, [=, this, afterChoice = std::move(afterChoice)] {
    const QString chosen = box->currentData().toString();
    if (std::exchange(options_.*option, chosen) != chosen) afterChoice();
    emit edited();
  });
  optionShowers_.emplace_back([=, this, isOffered = std::move(isOffered)] {
    std::vector<Item> items;
    if (!isColours) items.push_back({tr("None")});
    for (int field = 0; field < run().fields_size(); ++field) {
      const wire::FieldInfo& info = run().fields(field);
      if (info.shape() == wire::FieldInfo::SPHERE)
        items.push_back({text(info.label()), text(info.name()), isOffered(field)});
    }
    const int shown = isColours ? model_.slice().field : findField(run(), options_.*option).value_or(INT_MAX);
    fill(*box, items, shown < run().fields_size() ? text(run().fields(shown).name()) : QString(),
         option == &ViewOptions::isosurface ? tr("It has one level, or not all were recorded.")
                                            : tr("It was not recorded."));
    box->setEnabled(std::ranges::count(items, true, &Item::isEnabled) > (isColours ? 0 : 1));
  });
  return box;
}

QComboBox* OptionControls::levelBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                                    std::function<std::optional<int>()> field) {
  const bool isColours = option == &ViewOptions::level;
  QComboBox* box = comboBox(name, meaning, isColours ? 8 : 12);
  connect(box, &QComboBox::activated, this, [=, this] {
    options_.*option = box->currentData().toString();
    emit edited();
  });
  optionShowers_.emplace_back([=, this, field = std::move(field)] {
    const int index = field().value_or(INT_MAX);
    const profiler::Levels levels = index < run().fields_size() ? profiler::levelsOf(run(), index) : profiler::Levels();
    std::vector<Item> items;
    if (!isColours) items.push_back({tr("As the colours")});
    for (int level = 0; level < levels.slices() && !levels.values.empty(); ++level)
      items.push_back({levelLabel(levels, level), levelKey(levels, level), canGive(model_, {index, level})});
    const std::optional<int> shown = isColours ? model_.slice().level : findLevel(levels, options_.*option);
    fill(*box, items, shown ? levelKey(levels, *shown) : QString(), tr("It was not recorded."));
    // The unit comes last, and must not be cut off.
    if (isColours && !items.empty()) box->setMinimumWidth(std::min(box->view()->sizeHintForColumn(0), 140) + 24);
    isColours ? box->setVisible(!levels.values.empty()) : box->setEnabled(!levels.values.empty());
  });
  return box;
}

QWidget* OptionControls::numberBox(const char* name, const QString& meaning, Number option,
                                   std::function<double()> automatic, const std::function<bool(double)>& isValid) {
  auto* box = new QLineEdit;
  describeControl(*box, name, meaning);
  box->setToolTip(tr("%1. Leave it empty to have it chosen.").arg(meaning));
  box->setAlignment(Qt::AlignRight);
  box->setFixedWidth(fontMetrics().horizontalAdvance("-8888.88") + 8);
  connect(box, &QLineEdit::editingFinished, this, [=, this] {
    if (!box->isModified()) return;
    bool isNumber = false;
    const double value = box->text().replace(',', '.').toDouble(&isNumber);
    if (box->text().trimmed().isEmpty()) options_.*option = std::nullopt;
    if (isNumber && std::abs(value) <= 1e30 && isValid(value)) options_.*option = value;
    box->setModified(false);
    emit edited();
  });
  sceneShowers_.emplace_back([=, this, automatic = std::move(automatic)] {
    const QString given = options_.*option ? QString::number(*(options_.*option), 'g', 7) : QString();
    if (!box->isModified() && box->text() != given) box->setText(given);
    box->setPlaceholderText(std::isfinite(automatic()) ? QString::number(automatic(), 'g', 7) : QString());
  });
  return box;
}

}  // namespace isobar::views
