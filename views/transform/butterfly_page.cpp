#include <QBoxLayout>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>

#include "views/model/run_model.h"
#include "views/style/theme.h"
#include "views/transform/butterfly_diagram.h"
#include "views/transform/pages.h"

namespace isobar::views {
namespace {

class ButterflyPage final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(ButterflyPage)

 public:
  explicit ButterflyPage(RunModel& model) : model_(model) {
    describeControl(*signal_, "butterflySignal", tr("The signal to transform"));
    signal_->addItems({tr("This run's signal"), tr("An impulse"), tr("A tone"), tr("A square wave")});
    describeControl(*points_, "butterflyPoints", tr("How many of its samples"));
    for (const int points : {2, 4, 8, 16, 32}) points_->addItem(tr("%1 points").arg(points), points);
    points_->setCurrentIndex(2);
    describeControl(*algorithm_, "butterflyAlgorithm", tr("The order of the butterflies"));
    algorithm_->addItems({tr("Cooley-Tukey"), tr("Stockham")});
    describeControl(*back_, "stageBack", tr("The stage before (Left)"));
    describeControl(*next_, "stageNext", tr("The next stage (Right)"));
    stage_->setObjectName("stage");
    explanation_->setObjectName("butterflyText");
    explanation_->setWordWrap(true);
    explanation_->setAlignment(Qt::AlignTop);
    layOut();

    for (QComboBox* box : {signal_, points_, algorithm_})
      connect(box, &QComboBox::activated, this, &ButterflyPage::calculate);
    connect(back_, &QPushButton::clicked, this, [this] { diagram_->setStage(diagram_->stage() - 1); });
    connect(next_, &QPushButton::clicked, this, [this] { diagram_->setStage(diagram_->stage() + 1); });
    connect(diagram_, &ButterflyDiagram::changed, this, &ButterflyPage::showStage);
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if ((changes & RunModel::Frames) && isVisible()) calculate();
    });
  }

 private:
  enum Signal { Own, Impulse, Tone, Square };

  void layOut() {
    auto* choices = new QHBoxLayout;
    for (QWidget* box : {signal_, points_, algorithm_}) choices->addWidget(box);
    auto* stepping = new QHBoxLayout;
    stepping->addWidget(stage_, 1);
    stepping->addWidget(back_);
    stepping->addWidget(next_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 5, 8, 2);
    layout->setSpacing(5);
    layout->addLayout(choices);
    layout->addWidget(diagram_, 1);
    layout->addLayout(stepping);
    layout->addWidget(explanation_);
  }

  void resizeEvent(QResizeEvent*) override {
    explanation_->setFixedHeight((width() > 60 * fontMetrics().height() ? 3 : 4) * fontMetrics().lineSpacing() + 4);
  }
  void showEvent(QShowEvent*) override { calculate(); }

  /// The start of the first signal, or of an image's first row, with zeros past its end.
  std::vector<ButterflyFlow::Value> ownSamples(int points) const {
    std::vector<ButterflyFlow::Value> samples(points);
    const profiler::Recording& recording = model_.recording();
    const int field = recording.run().fields_size() > 1 && recording.run().fields(0).unit() == "dB" ? 1 : 0;
    const auto frame = recording.frames().nearest({field, 0}, model_.shownStep());
    if (!frame) return samples;
    const wire::FieldInfo& info = recording.run().fields(field);
    const bool isComplex = info.shape() == wire::FieldInfo::CURVE && info.series_size() == 2;
    const int length =
        info.shape() == wire::FieldInfo::IMAGE ? info.columns() : frame->values_size() / (isComplex ? 2 : 1);
    for (int n = 0; n < std::min(points, length); ++n)
      samples[n] = {frame->values(n), isComplex ? frame->values(length + n) : 0};
    return samples;
  }

  void calculate() {
    const int points = points_->currentData().toInt();
    const int kind = signal_->currentIndex();
    std::vector<ButterflyFlow::Value> samples = ownSamples(points);
    for (int n = 0; kind != Own && n < points; ++n) {
      const bool isHigh = kind == Impulse ? n == 1 : 2 * n < points;
      samples[n] =
          kind == Tone ? engine::fft::computedRoot<double>(-n, points) : ButterflyFlow::Value{isHigh ? 1.0 : 0, 0};
    }
    diagram_->setFlow({samples, algorithm_->currentIndex() == 1});
  }

  void showStage() {
    const int stages = diagram_->flow().stages();
    stage_->setText(tr("Step %1 of %2, calculated").arg(diagram_->stage()).arg(stages));
    back_->setEnabled(diagram_->stage() > 1);
    next_->setEnabled(diagram_->stage() < stages);
    explanation_->setText(diagram_->explanation());
  }

  RunModel& model_;
  QComboBox* signal_ = new QComboBox;
  QComboBox* points_ = new QComboBox;
  QComboBox* algorithm_ = new QComboBox;
  ButterflyDiagram* diagram_ = new ButterflyDiagram;
  QLabel* stage_ = plainLabel(Voice::Strong);
  QPushButton* back_ = new QPushButton(tr("Back"));
  QPushButton* next_ = new QPushButton(tr("Next"));
  QLabel* explanation_ = plainLabel();
};

}  // namespace

QWidget* makeButterflyPage(RunModel& model) { return new ButterflyPage(model); }

}  // namespace isobar::views
