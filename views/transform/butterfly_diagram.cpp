#include "views/transform/butterfly_diagram.h"

#include <QKeyEvent>
#include <QPainter>

#include "views/style/theme.h"

namespace isobar::views {
namespace {

constexpr double kOpenStageShare = 0.5;  // Of the width that the values leave.

QString partLabel(double size) { return size < 99.995 ? QString::number(size, 'f', 2) : QString::number(size, 'g', 3); }

QString rootLabel(const engine::fft::Radix2Butterfly& butterfly) {
  const auto inScript = [](int number, QStringView digits) {
    QString text = QString::number(number);
    for (QChar& digit : text) digit = digits[digit.digitValue()];
    return text;
  };
  return "w" + inScript(butterfly.period, u"₀₁₂₃₄₅₆₇₈₉") + inScript(butterfly.turn, u"⁰¹²³⁴⁵⁶⁷⁸⁹");
}

}  // namespace

QString complexLabel(ButterflyFlow::Value value) {
  const auto isNegative = [](double part) { return part <= -0.005; };
  return (isNegative(value.re) ? "−" : "") + partLabel(std::abs(value.re)) + (isNegative(value.im) ? " − " : " + ")
         + partLabel(std::abs(value.im)) + "i";
}

ButterflyDiagram::ButterflyDiagram() {
  setObjectName("butterflies");
  setAccessibleName(tr("Butterfly diagram"));
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
}

void ButterflyDiagram::setFlow(ButterflyFlow flow) {
  flow_ = std::move(flow);
  setStage(stage_);
}

void ButterflyDiagram::setStage(int stage) {
  stage_ = std::clamp(stage, 1, std::max(flow_.stages(), 1));
  pickRow(row_);
}

void ButterflyDiagram::pickRow(int row) {
  row_ = std::clamp(row, 0, std::max(flow_.size() - 1, 0));
  update();
  emit changed();
}

int ButterflyDiagram::pickedButterfly() const {
  int j = 0;
  while (std::ranges::count(flow_.butterfly(stage_, j).to, row_) == 0) ++j;
  return j;
}

QString ButterflyDiagram::explanation() const {
  if (flow_.size() == 0) return {};
  if (flow_.isReversal(stage_)) {
    const auto bits = [this](int row) { return QString::number(row + flow_.size(), 2).mid(1); };
    return tr("First the samples are put in bit-reversed order, so that each half is sorted into even and odd.\n"
              "Place %1 (%2) takes sample %3 (%4).")
        .arg(QString::number(row_), bits(row_), QString::number(flow_.reversed(row_)), bits(flow_.reversed(row_)));
  }
  const engine::fft::Radix2Butterfly picked = flow_.butterfly(stage_, pickedButterfly());
  return tr("Pairs of %1-point transforms become %2-point ones: a + wb and a − wb.\na = %3,  b = %4\n%5 = exp(−2πi "
            "%6/%2) = %7")
      .arg(QString::number(picked.period / 2), QString::number(picked.period),
           complexLabel(flow_.at(stage_ - 1, picked.from[0])), complexLabel(flow_.at(stage_ - 1, picked.from[1])),
           rootLabel(picked), QString::number(picked.turn),
           complexLabel(engine::fft::computedRoot<double>(picked.turn, picked.period)));
}

double ButterflyDiagram::rowHeight() const { return (height() - 12.0) / std::max(flow_.size(), 1); }

bool ButterflyDiagram::stacksValues() const {
  return width() < 40 * fontMetrics().height() && rowHeight() > 2 * fontMetrics().height();
}

double ButterflyDiagram::valueWidth() const {
  return fontMetrics().horizontalAdvance(stacksValues() ? "− 8.88i" : "−88.88 − 8.88i") + 8;
}

QPointF ButterflyDiagram::node(int column, int row, bool isStart) const {
  const double margin = fontMetrics().horizontalAdvance("X88") + 12;
  const double room = width() - 2 * margin - 2 * valueWidth();
  const double open = flow_.stages() > 1 ? kOpenStageShare * room : room;
  const double closed = (room - open) / std::max(flow_.stages() - 1, 1);
  const int passed = column + (isStart ? 1 : 0);
  const int valuesPassed = std::clamp(passed - (stage_ - 1), 0, 2);
  return {margin + column * closed + (column >= stage_ ? open - closed : 0) + valuesPassed * valueWidth(),
          6 + (row + 0.5) * rowHeight()};
}

void ButterflyDiagram::drawStage(QPainter& painter, int stage) const {
  const auto link = [&](int from, int to, bool isPicked, bool isSubtracted) {
    QColor ink = palette().color(stage != stage_ ? QPalette::PlaceholderText
                                 : isPicked      ? QPalette::LinkVisited
                                                 : QPalette::Link);
    if (stage > stage_) ink.setAlphaF(0.35F);
    painter.setPen(QPen(ink,
                        lineWeight(*this)
                            * (stage != stage_ ? 1
                               : isPicked      ? 2.4
                                               : 1.3),
                        isSubtracted && stage == stage_ ? Qt::DashLine : Qt::SolidLine));
    painter.drawLine(node(stage - 1, from, true), node(stage, to, false));
  };
  if (flow_.isReversal(stage)) {
    for (int row = 0; row < flow_.size(); ++row) link(flow_.reversed(row), row, row == row_, false);
    return;
  }
  for (int j = 0; j < flow_.size() / 2; ++j) {
    const engine::fft::Radix2Butterfly butterfly = flow_.butterfly(stage, j);
    const bool isPicked = stage == stage_ && j == pickedButterfly();
    for (int line = 0; line < 4; ++line) link(butterfly.from[line % 2], butterfly.to[line / 2], isPicked, line == 3);
  }
  for (int j = 0; stage == stage_ && rowHeight() > fontMetrics().height() && j < flow_.size() / 2; ++j) {
    const engine::fft::Radix2Butterfly butterfly = flow_.butterfly(stage, j);
    const QRectF box(node(stage - 1, butterfly.from[1], true) + QPointF(3, -0.5 * fontMetrics().height()),
                     QSizeF(fontMetrics().horizontalAdvance(rootLabel(butterfly)) + 4, fontMetrics().height()));
    painter.fillRect(box, palette().base());
    painter.setPen(palette().color(j == pickedButterfly() ? QPalette::LinkVisited : QPalette::Text));
    painter.drawText(box, Qt::AlignCenter, rootLabel(butterfly));
  }
}

void ButterflyDiagram::drawColumn(QPainter& painter, int column) const {
  const bool showsValues = column == stage_ || column == stage_ - 1;
  const double tall = std::min<double>(rowHeight() - 1, fontMetrics().height() * (stacksValues() ? 2 : 1) + 5);
  for (int row = 0; row < flow_.size(); ++row) {
    const QRectF box(node(column, row, false) - QPointF(0, tall / 2), node(column, row, true) + QPointF(0, tall / 2));
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().color(showsValues ? QPalette::Button : QPalette::PlaceholderText));
    showsValues ? painter.drawRoundedRect(box, 3, 3) : painter.drawEllipse(box.center(), 2.0, 2.0);
    painter.setPen(palette().color(QPalette::Text));
    QString value = complexLabel(flow_.at(column, row));
    if (stacksValues()) value[value.indexOf(' ')] = '\n';
    if (showsValues) painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, value);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (column == 0)
      painter.drawText(QRectF(0, box.top(), box.left() - 6, tall), Qt::AlignRight | Qt::AlignVCenter,
                       QString("x%1").arg(row));
    if (column == flow_.stages())
      painter.drawText(QRectF(box.right() + 6, box.top(), 99, tall), Qt::AlignVCenter, QString("X%1").arg(row));
  }
}

void ButterflyDiagram::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QFont fitting = font();
  fitting.setPixelSize(std::clamp(static_cast<int>(rowHeight()) - 3, 6, fontInfo().pixelSize()));
  painter.setFont(fitting);
  for (int stage = 1; stage <= flow_.stages(); ++stage) drawStage(painter, stage);
  for (int column = 0; column <= flow_.stages(); ++column) drawColumn(painter, column);
}

void ButterflyDiagram::mouseMoveEvent(QMouseEvent* event) {
  pickRow(static_cast<int>((event->position().y() - 6) / rowHeight()));
}

void ButterflyDiagram::mousePressEvent(QMouseEvent* event) {
  int stage = 1;
  while (stage < flow_.stages() && node(stage, 0, true).x() < event->position().x()) ++stage;
  setStage(stage);
}

void ButterflyDiagram::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Left || key == Qt::Key_Right) return setStage(stage_ + (key == Qt::Key_Right ? 1 : -1));
  if (key == Qt::Key_Up || key == Qt::Key_Down) return pickRow(row_ + (key == Qt::Key_Down ? 1 : -1));
  QWidget::keyPressEvent(event);
}

}  // namespace isobar::views
