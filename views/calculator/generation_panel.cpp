#include "views/calculator/generation_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <algorithm>

#include "views/calculator/multiprocessor_view.h"
#include "views/calculator/wording.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {

GenerationPanel::GenerationPanel(const QString& side, const QString& role, const profiler::Architecture& sm)
    : chooser_(new QComboBox),
      occupancy_(plainLabel(Voice::Strong)),
      verdict_(plainLabel()),
      provenance_(plainLabel(Voice::Quiet, tr("Calculated"))),
      refusal_(plainLabel()),
      drawing_(new MultiprocessorView) {
  chooser_->setObjectName(side + "Generation");
  chooser_->setAccessibleName(role);
  chooser_->setToolTip(tr("The generation of GPU to calculate for"));
  occupancy_->setObjectName(side + "Occupancy");
  occupancy_->setToolTip(
      plainTooltip(tr("Theoretical occupancy: the share of the slots for warps or waves that this launch can fill.")));
  verdict_->setObjectName(side + "Verdict");
  verdict_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  verdict_->setForegroundRole(QPalette::LinkVisited);
  refusal_->setObjectName(side + "Refusal");
  refusal_->setWordWrap(true);
  refusal_->setAlignment(Qt::AlignCenter);
  refusal_->setAutoFillBackground(true);
  refusal_->setContentsMargins(8, 0, 8, 0);
  drawing_->setObjectName(side + "Multiprocessor");
  drawing_->setAccessibleName(tr("%1: multiprocessor").arg(role));
  setFocusProxy(chooser_);

  fillChooser();
  arrange();
  scaleLettering(1);
  suggest(sm);
  connect(chooser_, &QComboBox::activated, this, [this] { isChosen_ = true; });
  connect(chooser_, &QComboBox::currentIndexChanged, this, &GenerationPanel::refresh);
}

void GenerationPanel::fillChooser() {
  const auto add = [this](const profiler::Architecture& sm) {
    chooser_->addItem(Wording(sm).generation(), text(sm.name()));
  };
  std::ranges::for_each(profiler::architectures(), add);
  chooser_->insertSeparator(chooser_->count());
  std::ranges::for_each(profiler::amdArchitectures(), add);
  chooser_->setMaxVisibleItems(chooser_->count());
}

void GenerationPanel::arrange() {
  provenance_->setToolTip(tr("From the generation's published limits; nothing here is measured"));
  auto* heading = new QHBoxLayout;
  heading->addWidget(chooser_);
  heading->addSpacing(6);
  heading->addWidget(occupancy_);
  heading->addStretch();
  auto* result = new QHBoxLayout;
  result->addWidget(verdict_, 1);
  result->addWidget(provenance_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(2);
  layout->addLayout(heading);
  layout->addLayout(result);
  layout->addWidget(drawing_, 1);
  drawing_->setOverlay(refusal_);
}

void GenerationPanel::scaleLettering(double scale) {
  const auto resize = [this](QWidget* widget, double factor) {
    QFont scaled = widget->font();
    scaled.setPointSizeF(font().pointSizeF() * factor);
    widget->setFont(scaled);
  };
  // Not the chooser: a combo box remembers its minimum size across a change of font, and would not shrink again.
  for (QLabel* label : {verdict_, provenance_, refusal_}) resize(label, scale);
  resize(occupancy_, 1.25 * scale * scale);
}

void GenerationPanel::resizeEvent(QResizeEvent*) {
  // Full screen is for the back of a lecture room, where the result must be as legible as the drawing.
  scaleLettering(std::clamp(std::min(width() / 28.0, height() / 28.0) / fontMetrics().height(), 1.0, 1.6));
}

void GenerationPanel::suggest(const profiler::Architecture& sm) {
  if (!isChosen_) chooser_->setCurrentIndex(chooser_->findData(text(sm.name())));
}

void GenerationPanel::setLaunch(const profiler::LaunchResources& launch, QColor colour) {
  launch_ = launch;
  colour_ = colour;
  refresh();
}

void GenerationPanel::refresh() {
  const profiler::Architecture& sm = profiler::architecture(chooser_->currentData().toString().toStdString());
  const Wording words(sm);
  const std::optional<profiler::Refusal> refusal = profiler::refusalOf(sm, launch_);
  const profiler::Occupancy result =
      refusal ? profiler::emptyOccupancy(sm) : profiler::theoreticalOccupancy(sm, launch_);
  const QString sentence = refusal ? words.refusal(*refusal, launch_) : words.summary(result);
  occupancy_->setText(refusal ? "–" : percentLabel(result.fraction, 1));
  verdict_->setText(refusal ? tr("Cannot run") : words.verdict(result.limiter));
  verdict_->setToolTip(plainTooltip(sentence));
  refusal_->setText(refusal ? sentence : QString());
  refusal_->setVisible(refusal.has_value());
  drawing_->setAccessibleDescription(sentence);
  drawing_->setContents(sm, result, colour_);
}

}  // namespace isobar::views
