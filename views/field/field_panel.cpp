#include "views/field/field_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QStackedLayout>
#include <QStandardItemModel>

#include "views/field/colour_bar.h"
#include "views/field/globe.h"
#include "views/model/labels.h"
#include "views/plots/plots.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

void enableItem(QComboBox& box, int index, bool enabled) {
  static_cast<QStandardItemModel*>(box.model())->item(index)->setEnabled(enabled);
}

}  // namespace

FieldPanel::FieldPanel(RunModel& model)
    : model_(model),
      pages_(new QStackedLayout(this)),
      variable_(new QComboBox),
      level_(new QComboBox),
      globe_(new Globe),
      colourBar_(new ColourBar),
      scrubber_(new QSlider(Qt::Horizontal)),
      moment_(plainLabel()) {
  pages_->addWidget(makeGlobePage());
  pages_->addWidget(makeCurvePlots(model));
  for (QComboBox* box : {variable_, level_}) connect(box, &QComboBox::activated, this, &FieldPanel::choose);
  // Drawing on the CPU takes cores from the model, so it is held to about 20 frames a second.
  connect(globe_, &Globe::resized, this, [this] {
    if (globe_->isDrawnByCpu()) model_.setRedrawInterval(50);
  });
  connect(scrubber_, &QSlider::valueChanged, &model, &RunModel::pickStep);
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) listChoices();
    if (changes & RunModel::Selection) greyOutMissing();
    if (changes & RunModel::Frames) showFrame();
    if (changes & (RunModel::Frames | RunModel::Status)) showTime();
  });
  listChoices();
  showTime();
}

QWidget* FieldPanel::makeGlobePage() {
  describeControl(*variable_, "variable", tr("Variable"));
  describeControl(*level_, "level", tr("Model level, and the height of its middle"));
  describeControl(*scrubber_, "scrubber", tr("Model time: drag to see any earlier step"));
  describeControl(*moment_, "moment", tr("The true time of the frame on show"));
  for (QComboBox* box : {variable_, level_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    box->setMaxVisibleItems(20);
  }
  moment_->setMinimumWidth(fontMetrics().horizontalAdvance("Day 888, 88:88"));
  moment_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  const auto row = [](QWidget* first, int firstStretch, QWidget* second, int secondStretch) {
    auto* line = new QHBoxLayout;
    line->setContentsMargins(8, 5, 8, 5);
    line->setSpacing(8);
    line->addWidget(first, firstStretch);
    line->addWidget(second, secondStretch);
    return line;
  };
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(row(variable_, 1, level_, 1));
  layout->addWidget(globe_, 1);
  layout->addWidget(colourBar_);
  layout->addLayout(row(scrubber_, 1, moment_, 0));
  return page;
}

void FieldPanel::listChoices() {
  const wire::RunInfo& run = model_.recording().run();
  variable_->clear();
  level_->clear();
  for (int field = 0; field < run.fields_size(); ++field) {
    if (run.fields(field).shape() == wire::FieldInfo::SPHERE)
      variable_->addItem(text(run.fields(field).label()), field);
  }
  for (int level = 0; level < run.level_heights_size(); ++level) {
    const double metres = run.level_heights(level);
    level_->addItem(metres < 1000 ? tr("Level %1, %2 m").arg(level + 1).arg(metres, 0, 'f', 0)
                                  : tr("Level %1, %2 km").arg(level + 1).arg(metres / 1000, 0, 'f', 1));
  }
  variable_->setCurrentIndex(variable_->findData(model_.slice().field));
  variable_->setEnabled(variable_->count() > 0);
  level_->setCurrentIndex(model_.slice().level);
  pages_->setCurrentIndex(run.fields_size() > 0 && variable_->count() == 0 ? 1 : 0);
  greyOutMissing();
}

/// A live run can give any slice; a recording has only those that were kept.
void FieldPanel::greyOutMissing() {
  const auto& kept = model_.recording().frames().slices();
  const int shown = model_.slice().field;
  for (int index = 0; index < variable_->count(); ++index) {
    const int field = variable_->itemData(index).toInt();
    const auto first = kept.lower_bound({field, 0});
    enableItem(*variable_, index, model_.isLive() || (first != kept.end() && first->first.field == field));
  }
  for (int level = 0; level < level_->count(); ++level)
    enableItem(*level_, level, model_.isLive() || kept.contains({shown, level}));
  const wire::RunInfo& run = model_.recording().run();
  level_->setVisible(shown < run.fields_size() && run.fields(shown).has_levels());
}

void FieldPanel::choose() {
  const profiler::Recording& recording = model_.recording();
  profiler::SliceId slice{variable_->currentData().toInt(), 0};
  if (slice.field >= recording.run().fields_size()) return;
  if (recording.run().fields(slice.field).has_levels()) {
    slice.level = level_->currentIndex();
    const auto& kept = recording.frames().slices();
    const auto first = kept.lower_bound({slice.field, 0});
    if (!model_.isLive() && !kept.contains(slice) && first != kept.end()) slice = first->first;
    level_->setCurrentIndex(slice.level);
  }
  model_.watch(slice);
  greyOutMissing();
}

void FieldPanel::showFrame() {
  const profiler::Recording& recording = model_.recording();
  const auto frame = recording.frames().nearest(model_.slice(), model_.shownStep());
  if (frame && recording.run().fields(frame->field()).shape() == wire::FieldInfo::SPHERE) {
    const wire::FieldInfo& field = recording.run().fields(frame->field());
    const auto& series = recording.frames().slices().at(model_.slice());
    const ColourScale scale = ColourScale::covering(field, series.least, series.most);
    globe_->setField(recording.mesh(), frame, scale);
    colourBar_->setScale(scale, text(field.unit()));
  } else if (!model_.isLive() || recording.frames().slices().empty()) {
    // A live frame of a newly chosen slice is a moment away, and the old picture is kinder than a blink.
    globe_->setField(recording.mesh(), nullptr, {});
    colourBar_->setScale(std::nullopt, {});
  }
}

void FieldPanel::showTime() {
  const profiler::Recording& recording = model_.recording();
  const auto asInt = [](std::int64_t step) { return static_cast<int>(std::min<std::int64_t>(step, INT_MAX)); };
  const QSignalBlocker quiet(scrubber_);
  scrubber_->setEnabled(recording.furthestStep() > 0);
  if (!scrubber_->isSliderDown()) {
    const std::int64_t usual = model_.isLive() ? model_.plannedSteps() : 0;
    scrubber_->setRange(0, asInt(std::max(recording.furthestStep(), usual)));
    scrubber_->setPageStep(std::max(1, scrubber_->maximum() / 20));
    scrubber_->setValue(asInt(model_.shownStep()));
  }
  moment_->setText(globe_->frame() ? momentLabel(recording.run(), globe_->frame()->step()) : QString());
}

}  // namespace isobar::views
