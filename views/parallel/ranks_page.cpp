#include <QBoxLayout>
#include <QCoreApplication>
#include <QHelpEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolTip>

#include "profiler/trace/rank_totals.h"
#include "views/field/selection.h"
#include "views/model/labels.h"
#include "views/model/throttle.h"
#include "views/parallel/pages.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

/// A row for each rank: a bar of its time, and its row of the traffic matrix.
class RankChart final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(RankChart)

 public:
  explicit RankChart(const RunModel& model) : model_(model) {
    describeControl(*this, "rankChart", tr("Time and traffic by rank"));
  }

 private:
  /// What has been drawn, for tooltips.
  using Marks = std::vector<std::pair<QRectF, QString>>;

  double steps() const { return std::max<double>(1, static_cast<double>(model_.recording().totals().steps())); }

  void paintEvent(QPaintEvent*) override {
    const profiler::RankTotals totals(model_.recording().totals());
    const double line = fontMetrics().height();
    const auto count = static_cast<double>(totals.times.size());
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    marks_.clear();
    if (count < 2) return;
    const double top = 2.6 * line;
    const double row = std::min((height() - top - 6) / count, 3.2 * line);
    const double cell = std::min(0.45 * width() / count, 4.5 * line);
    const QRectF matrix(width() - 8 - cell * count, top, cell * count, row * count);
    const QRectF bars(2.6 * line, top, matrix.left() - 3.6 * line, matrix.height());
    paintTimes(painter, totals, bars);
    paintTraffic(painter, totals, matrix);
  }

  void paintHeading(QPainter& painter, const QRectF& area, const QString& words) const {
    painter.setPen(palette().text().color());
    painter.drawText(QRectF(area.left(), 2, area.width(), fontMetrics().height()), Qt::AlignLeft,
                     fontMetrics().elidedText(words, Qt::ElideRight, static_cast<int>(area.width())));
    painter.setPen(palette().placeholderText().color());
  }

  void paintTimes(QPainter& painter, const profiler::RankTotals& totals, const QRectF& area) {
    using Times = profiler::RankTotals::Times;
    const std::array<std::tuple<double Times::*, QColor, QString>, 3> states{
        {{&Times::computeNs, 0x77aadd, tr("Compute")},
         {&Times::packNs, kPackingColour, tr("Pack")},
         {&Times::waitNs, kWaitingColour, tr("Wait")}}};
    const double line = fontMetrics().height();
    marks_.emplace_back(QRectF(area.left(), 0, area.width(), area.top()),
                        tr("Imbalance: how much longer than the mean the busiest rank computes and packs"));
    paintHeading(painter, area, tr("Time a step; imbalance %1").arg(percentLabel(totals.imbalance(), 1)));
    double left = area.left();
    for (const auto& [part, colour, name] : states) {
      painter.fillRect(QRectF(left, area.top() - 1.05 * line, 0.7 * line, 0.7 * line), colour);
      painter.drawText(QPointF(left + line, area.top() - 0.4 * line), name);
      left += fontMetrics().horizontalAdvance(name) + 2 * line;
    }
    double longest = 1;
    for (const auto& [rank, own] : totals.times) longest = std::max(longest, own.computeNs + own.packNs + own.waitNs);
    const double row = area.height() / static_cast<double>(totals.times.size());
    const auto labelEvery = static_cast<int>(std::ceil(0.8 * line / row));
    QRectF bar(area.left(), area.top(), 0, std::max(1.0, row - 2));
    for (const auto& [rank, own] : totals.times) {
      painter.setPen(palette().placeholderText().color());
      if (rank % labelEvery == 0)
        painter.drawText(QRectF(0, bar.top(), area.left() - 6, bar.height()),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, QString::number(rank));
      for (const auto& [part, colour, name] : states) {
        bar.setWidth(area.width() * (own.*part) / longest);
        const QString time = durationLabel(own.*part / steps());
        fillMark(painter, bar, colour, time, tr("Rank %1: %2 %3 a step").arg(rank).arg(name.toLower(), time));
        bar.moveLeft(bar.right());
      }
      bar.moveTo(area.left(), bar.top() + row);
    }
  }

  void paintTraffic(QPainter& painter, const profiler::RankTotals& totals, const QRectF& area) {
    const auto count = static_cast<int>(totals.times.size());
    const QSizeF cell = area.size() / count;
    const double line = fontMetrics().height();
    paintHeading(painter, area, tr("KiB a step, to rank"));
    const auto labelEvery = static_cast<int>(std::ceil(1.6 * line / cell.width()));
    for (int to = 0; to < count; to += labelEvery) {
      painter.drawText(QRectF(area.left() + to * cell.width(), area.top() - 1.2 * line, cell.width(), line),
                       Qt::AlignCenter | Qt::TextDontClip, QString::number(to));
    }
    painter.fillRect(area, palette().alternateBase());
    double most = 1;
    for (const auto& [ends, tally] : totals.sent) most = std::max(most, static_cast<double>(tally.bytes));
    for (const auto& [ends, tally] : totals.sent) {
      const auto [from, to] = ends;
      const QRectF box(area.topLeft() + QPointF(1.0 * to * cell.width(), 1.0 * from * cell.height()),
                       cell - QSizeF(1, 1));
      const auto share = static_cast<float>(static_cast<double>(tally.bytes) / most);
      const QString bytes = bytesLabel(static_cast<double>(tally.bytes) / steps());
      fillMark(painter, box & area, QColor::fromHsvF(0.45F, 0.1F + 0.65F * share, 0.92F - 0.22F * share),
               QString::number(static_cast<double>(tally.bytes) / steps() / 1024, 'f', 0),
               tr("Rank %1 to rank %2: %3 in %4 messages a step")
                   .arg(from)
                   .arg(to)
                   .arg(bytes, numberLabel(static_cast<double>(tally.count) / steps())));
    }
  }

  void fillMark(QPainter& painter, const QRectF& box, const QColor& colour, const QString& label,
                const QString& tooltip) {
    painter.fillRect(box, colour);
    marks_.emplace_back(box, tooltip);
    painter.setPen(kInkOnColour);
    if (fontMetrics().horizontalAdvance(label) + 4 < box.width() && 0.8 * fontMetrics().height() < box.height())
      painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, label);
  }

  bool event(QEvent* event) override {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const auto mark = std::ranges::find_if(marks_, [&](const auto& one) { return one.first.contains(help.pos()); });
    QToolTip::showText(help.globalPos(), mark == marks_.end() ? QString() : mark->second, this);
    return true;
  }

  const RunModel& model_;
  Marks marks_;
};

}  // namespace

QWidget* makeRanksPage(RunModel& model) {
  auto* page = new QWidget;
  auto* chart = new RankChart(model);
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->setSpacing(6);
  heading->addWidget(plainLabel(Voice::Quiet, RankChart::tr("On the globe")));
  for (const auto& [name, label] : {std::pair{"rank", RankChart::tr("Partitions")},
                                    {"halo_copies", RankChart::tr("Halos")},
                                    {"rank_time", RankChart::tr("Work")}}) {
    auto* button = new QPushButton(label);
    button->setObjectName(name);
    heading->addWidget(button);
    const auto slice = [&model, field = name] {
      return profiler::SliceId{findField(model.recording().run(), field).value_or(-1), 0};
    };
    QObject::connect(button, &QPushButton::clicked, page, [&model, slice] { model.watch(slice()); });
    QObject::connect(&model, &RunModel::changed, button, [=, &model](int changes) {
      if (changes & RunModel::Selection) button->setEnabled(slice().field >= 0 && canGive(model, slice()));
    });
    button->setEnabled(false);
  }
  heading->addStretch();
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(heading);
  layout->addWidget(chart, 1);
  const auto throttle = std::make_shared<Throttle>(250, [chart] { chart->update(); });
  QObject::connect(&model, &RunModel::changed, chart, [throttle](int changes) {
    if (changes & RunModel::Activity) throttle->request(changes & RunModel::Run);
  });
  return page;
}

}  // namespace isobar::views
