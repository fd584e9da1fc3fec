#include "views/inspect/inspect_plot.h"

#include "views/model/labels.h"

namespace isobar::views {
namespace {

/// For a logarithmic axis of too few decades to label by powers of ten.
class OneTwoFiveTicker final : public QCPAxisTicker {
  int getSubTickCount(double) override { return 0; }
  QVector<double> createTickVector(double, const QCPRange& range) override {
    QVector<double> ticks;
    for (int power = qFloor(std::log10(range.lower)); power <= std::log10(range.upper); ++power) {
      for (const int step : {1, 2, 5}) ticks << step * std::pow(10, power);
    }
    return ticks;
  }
};

}  // namespace

/// The title and its detail, on one line where they fit. It also writes the hint across an empty plot.
class InspectPlot::Heading final : public QCPLayoutElement {
 public:
  explicit Heading(InspectPlot& plot) : QCPLayoutElement(&plot), plot_(plot) { setLayer("overlay"); }

  QSize minimumOuterSizeHint() const override {
    return {0, (fitsOneLine() ? 1 : 2) * plot_.fontMetrics().height() + kInset};
  }
  QSize maximumOuterSizeHint() const override { return {QWIDGETSIZE_MAX, minimumOuterSizeHint().height()}; }

 private:
  static constexpr int kInset = 8;

  QFont bold() const {
    QFont font = plot_.font();
    font.setBold(true);
    return font;
  }

  bool fitsOneLine() const {
    return QFontMetrics(bold()).horizontalAdvance(plot_.title_) + plot_.fontMetrics().horizontalAdvance(plot_.detail_)
           < plot_.viewport().width() - 4 * kInset;
  }

  void draw(QCPPainter* painter) override {
    painter->setFont(plot_.font());
    painter->setPen(plot_.colour(QPalette::PlaceholderText));
    if (plot_.isEmpty())
      return painter->drawText(plot_.viewport().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                               plot_.hint_);
    const QRect area = outerRect().adjusted(kInset, kInset - 2, -kInset, -2);
    painter->drawText(area, Qt::AlignBottom | Qt::TextDontClip | (fitsOneLine() ? Qt::AlignRight : Qt::AlignLeft),
                      plot_.fontMetrics().elidedText(plot_.detail_, Qt::ElideRight, area.width()));
    painter->setFont(bold());
    painter->setPen(plot_.colour(QPalette::Text));
    painter->drawText(area, Qt::AlignTop | Qt::TextDontClip,
                      QFontMetrics(bold()).elidedText(plot_.title_, Qt::ElideRight, area.width()));
  }

  InspectPlot& plot_;
};

InspectPlot::InspectPlot(RunModel& model, const char* name) : model_(model) {
  setObjectName(name);
  setAccessibleName(tr("Plot"));
  setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  setAutoAddPlottableToLegend(false);
  plotLayout()->setLayer("background");  // The heading is hidden with its parent, and must outlast "main".
  plotLayout()->insertRow(0);
  plotLayout()->addElement(0, 0, new Heading(*this));
  plotLayout()->setRowSpacing(0);
  axisRect()->setMinimumMargins({15, 8, 15, 15});
  applyPalette();
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) resetRanges();
    if (isVisible()) follow(changes);
  });
}

void InspectPlot::showEvent(QShowEvent*) { follow(RunModel::Everything & ~RunModel::Run); }

void InspectPlot::present(const QString& title, const QString& detail) {
  title_ = title;
  detail_ = detail;
  presentHint({});
}

void InspectPlot::presentHint(const QString& hint) {
  hint_ = hint;
  setAccessibleName(isEmpty() ? hint : title_ + ": " + detail_);
  for (const char* name : {"grid", "main", "axes", "legend"}) layer(name)->setVisible(!isEmpty());
  replot(rpQueuedReplot);
}

void InspectPlot::fit(QCPAxis& axis, double least, double most, double margin) const {
  if (isZoomed_ || !(least <= most)) return;
  // No narrower than tick labels of six figures can tell apart.
  const double size = std::max(std::abs(least), std::abs(most));
  const double half = std::max((0.5 + margin) * (most - least), size > 0 ? 5e-5 * size : 1);
  axis.setRange((least + most) / 2 - half, (least + most) / 2 + half);
}

void InspectPlot::fitLogarithmic(QCPAxis& axis, double least, double most, bool isPlain) const {
  const bool isNarrow = most < 300 * least;
  auto ticker = isNarrow ? QSharedPointer<QCPAxisTicker>(new OneTwoFiveTicker)
                         : QSharedPointer<QCPAxisTicker>(new QCPAxisTickerLog);
  ticker->setTickCount(7);
  axis.setScaleType(QCPAxis::stLogarithmic);
  axis.setTicker(ticker);
  axis.setNumberFormat(isPlain ? "g" : "eb");
  axis.setNumberPrecision(isPlain ? 9 : 0);
  if (!isZoomed_ && least > 0 && least <= most) axis.setRange(least, most);
}

void InspectPlot::dressCurve(QCPGraph& curve) const {
  curve.setPen(QPen(colour(QPalette::Link), 1.5));
  curve.setScatterStyle({curve.dataCount() <= 64 ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 3});
}

void InspectPlot::placeMarker(QCPItemStraightLine& marker, Qt::Orientation direction, double at) const {
  marker.setVisible(std::isfinite(at));
  marker.setPen(QPen(colour(QPalette::LinkVisited), 1, Qt::DashLine));
  marker.point1->setCoords(direction == Qt::Horizontal ? QPointF(0, at) : QPointF(at, 0));
  marker.point2->setCoords(direction == Qt::Horizontal ? QPointF(1, at) : QPointF(at, 1));
  for (QCPItemPosition* point : marker.positions()) {
    const QPointF coordinates = point->coords();
    direction == Qt::Horizontal ? point->setTypeX(QCPItemPosition::ptAxisRectRatio)
                                : point->setTypeY(QCPItemPosition::ptAxisRectRatio);
    point->setCoords(coordinates);
  }
}

void InspectPlot::paintOn(QPaintDevice& device, QSize size, bool isVector) {
  const double scale = std::max(1.0, std::min(size.width() / 720.0, size.height() / 450.0));
  QCPPainter painter(&device);
  painter.setMode(QCPPainter::pmVectorized, isVector);
  painter.setMode(QCPPainter::pmNonCosmetic);
  painter.scale(scale, scale);
  // The markers belong to the window's cursor, and not to the figure.
  QList<QCPAbstractItem*> markers;
  for (int i = 0; i < itemCount(); ++i) {
    if (qobject_cast<QCPItemStraightLine*>(item(i)) && item(i)->visible()) markers << item(i);
  }
  for (QCPAbstractItem* marker : markers) marker->setVisible(false);
  toPainter(&painter, qCeil(size.width() / scale), qCeil(size.height() / scale));
  for (QCPAbstractItem* marker : markers) marker->setVisible(true);
  replot(rpQueuedReplot);
}

void InspectPlot::mousePressEvent(QMouseEvent* event) {
  pressedAt_ = event->pos();
  ThemedPlot::mousePressEvent(event);
}

void InspectPlot::mouseMoveEvent(QMouseEvent* event) {
  ThemedPlot::mouseMoveEvent(event);
  if (event->buttons() != Qt::NoButton) {
    isZoomed_ |= !isEmpty() && (event->pos() - pressedAt_).manhattanLength() > 3;
    return;
  }
  const QString value = !isEmpty() && axisRectAt(event->position()) ? valueAt(event->position()) : QString();
  QToolTip::showText(event->globalPosition().toPoint(), value.isEmpty() ? value : plainTooltip(value), this);
}

void InspectPlot::mouseReleaseEvent(QMouseEvent* event) {
  ThemedPlot::mouseReleaseEvent(event);
  if (isEmpty() || event->button() != Qt::LeftButton) return;
  (event->pos() - pressedAt_).manhattanLength() <= 3 ? clicked(event->position()) : refresh();
}

void InspectPlot::mouseDoubleClickEvent(QMouseEvent*) {
  resetRanges();
  refresh();
}

void InspectPlot::wheelEvent(QWheelEvent* event) {
  isZoomed_ = !isEmpty();
  // Over an axis, only that axis zooms.
  const QRect inside = axisRect()->rect();
  const Qt::Orientations usual = axisRect()->rangeZoom();
  if (event->position().x() < inside.left()) axisRect()->setRangeZoom(Qt::Vertical);
  if (event->position().y() > inside.bottom()) axisRect()->setRangeZoom(Qt::Horizontal);
  ThemedPlot::wheelEvent(event);
  axisRect()->setRangeZoom(usual);
  refresh();
}

QString nameWithUnit(const std::string& label, const std::string& unit) {
  return text(unit.empty() ? label : label + " (" + unit + ")");
}

QString valueLabel(double value, const std::string& unit) {
  return std::isfinite(value) ? (QString::number(value, 'g', 6) + " " + text(unit)).trimmed()
                              : InspectPlot::tr("missing");
}

}  // namespace isobar::views
