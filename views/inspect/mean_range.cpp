#include "views/inspect/mean_range.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>

#include "profiler/capture/field_axes.h"
#include "views/inspect/plot_axes.h"
#include "views/model/labels.h"
#include "views/style/decimal_box.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

/// For files its value is the number of a time, shown as the date. The start of a date may be typed.
class MomentBox final : public DecimalBox {
 public:
  explicit MomentBox(const RunModel& model) : run_(model.recording().run()) { setKeyboardTracking(false); }

 private:
  bool hasDates() const { return profiler::isReadFromFiles(run_); }

  std::optional<int> timeCalled(const QString& start) const {
    for (int time = 0; time < run_.time_labels_size(); ++time) {
      if (views::text(run_.time_labels(time)).startsWith(start)) return time;
    }
    return std::nullopt;
  }

  QString textFromValue(double value) const override {
    return hasDates() ? momentLabel(run_, std::llround(value)) : QString::number(value, 'g', 7);
  }
  double valueFromText(const QString& words) const override {
    return hasDates() ? timeCalled(words).value_or(0) : QDoubleSpinBox::valueFromText(words);
  }
  QValidator::State validate(QString& words, int& position) const override {
    if (!hasDates()) return DecimalBox::validate(words, position);
    return timeCalled(words) ? QValidator::Acceptable : QValidator::Intermediate;
  }

  const wire::RunInfo& run_;
};

}  // namespace

MeanRange::MeanRange(const RunModel& model)
    : model_(model), isOn_(new QCheckBox), from_(new MomentBox(model)), to_(new MomentBox(model)) {
  describeControl(*isOn_, "meanOn", tr("Average through time, in place of the moment on show"));
  describeControl(*from_, "meanFrom", tr("Start of the mean"));
  describeControl(*to_, "meanTo", tr("End of the mean"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 2, 8, 2);
  for (QWidget* part : std::initializer_list<QWidget*>{isOn_, from_, plainLabel(Voice::Normal, tr("to")), to_})
    row->addWidget(part);
  row->addStretch();

  for (const auto& [box, step] : {std::pair{from_, &first_}, {to_, &last_}}) {
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, step = step](double value) {
      const wire::RunInfo& run = model_.recording().run();
      *step = profiler::isReadFromFiles(run) ? std::llround(value) : stepAtPosition(run, value);
      setSteps(std::pair(step == &last_ ? std::min(first_, last_) : first_,
                         step == &first_ ? std::max(first_, last_) : last_));
    });
  }
  connect(isOn_, &QCheckBox::clicked, this, &MeanRange::changed);
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) adoptRun();
    if (!isChosen_ && !isOn_->isChecked() && last_ != model_.lastStep()) showRange(0, model_.lastStep());
  });
  adoptRun();
}

MeanRange::Steps MeanRange::steps() const { return isOn_->isChecked() ? Steps({first_, last_}) : std::nullopt; }

void MeanRange::setSteps(Steps steps) {
  isChosen_ = steps.has_value();
  isOn_->setChecked(isChosen_);
  steps ? showRange(steps->first, steps->second) : showRange(0, model_.lastStep());
  emit changed();
}

void MeanRange::showRange(std::int64_t first, std::int64_t last) {
  const wire::RunInfo& run = model_.recording().run();
  for (const auto& [box, step] : {std::pair{from_, first_ = first}, {to_, last_ = last}}) {
    const QSignalBlocker quiet(box);
    box->setValue(profiler::isReadFromFiles(run) ? static_cast<double>(step) : timePosition(run, step));
  }
}

void MeanRange::adoptRun() {
  const wire::RunInfo& run = model_.recording().run();
  const bool hasDates = profiler::isReadFromFiles(run);
  isOn_->setText(hasDates ? tr("Mean from") : tr("Mean from %1").arg(timeUnitOf(run).name));
  for (QDoubleSpinBox* box : {from_, to_}) {
    const QSignalBlocker quiet(box);
    box->setMinimumWidth(hasDates ? fontMetrics().horizontalAdvance(momentLabel(run, 0)) + 34 : 0);
    box->setDecimals(hasDates ? 0 : 2);
    box->setRange(0, hasDates ? run.times_size() - 1 : 999999);
  }
  setEnabled(hasDates ? run.times_size() > 1 : run.step_seconds() > 0);
  isChosen_ = false;
  isOn_->setChecked(false);
  showRange(0, model_.lastStep());
}

}  // namespace isobar::views
