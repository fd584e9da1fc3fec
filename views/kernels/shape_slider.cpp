#include "views/kernels/shape_slider.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "profiler/trace/recording.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

int handleRadiusOf(const QWidget& slider) { return qRound(7 * lineWeight(slider)); }
int trackMarginOf(const QWidget& slider) { return handleRadiusOf(slider) + 2; }

}  // namespace

ShapeSlider::ShapeSlider() : QSlider(Qt::Horizontal) {
  setPageStep(4);
  setMinimumHeight(2 * trackMarginOf(*this) + 4);
  wheelRest_.setSingleShot(true);
  wheelRest_.setInterval(200);
  connect(&wheelRest_, &QTimer::timeout, this, &ShapeSlider::settle);
  connect(this, &QSlider::valueChanged, this, [this](int stop) {
    if (stop >= std::ssize(stops_)) return;
    isUnsettled_ = true;
    if (stops_[stop].refusal().empty()) lastLegal_ = stop;
    emit moved(stops_[stop]);
  });
}

void ShapeSlider::setStops(const google::protobuf::RepeatedPtrField<wire::ShapeOption>& stops,
                           const wire::Shape& current) {
  if (isUnsettled_) return;  // The stops hold still under the user's hand.
  const QSignalBlocker quiet(this);
  stops_.assign(stops.begin(), stops.end());
  const auto found =
      std::ranges::find_if(stops_, [&](const auto& stop) { return profiler::sameShape(stop.shape(), current); });
  lastLegal_ = found == stops_.end() ? 0 : static_cast<int>(found - stops_.begin());
  setRange(0, std::max(0, stops.size() - 1));
  setValue(lastLegal_);
  update();
}

void ShapeSlider::settle() {
  if (!std::exchange(isUnsettled_, false)) return;
  {
    const QSignalBlocker quiet(this);
    setValue(lastLegal_);
  }
  emit settled();
}

QPoint ShapeSlider::positionOf(int stop) const {
  return {trackMarginOf(*this) + (width() - 2 * trackMarginOf(*this)) * stop / std::max(1, maximum()), height() / 2};
}

int ShapeSlider::stopAt(double x) const {
  return std::clamp(qRound((x - trackMarginOf(*this)) * maximum() / std::max(1, width() - 2 * trackMarginOf(*this))), 0,
                    maximum());
}

void ShapeSlider::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  const QColor active = palette().color(isEnabled() ? QPalette::Link : QPalette::PlaceholderText);
  const double pitch = static_cast<double>(width() - 2 * trackMarginOf(*this)) / std::max(1, maximum());
  for (int stop = 0; stop < std::ssize(stops_); ++stop) {
    const double centre = trackMarginOf(*this) + pitch * stop;
    const double left = std::round(std::max<double>(centre - pitch / 2, trackMarginOf(*this)));
    const double right = std::round(std::min<double>(centre + pitch / 2, width() - trackMarginOf(*this)));
    const bool isLegal = stops_[stop].refusal().empty();
    painter.fillRect(QRectF(left, height() / 2.0 - 3 * lineWeight(*this), right - left - 1, 6 * lineWeight(*this)),
                     isLegal ? active : palette().color(QPalette::Mid));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(hasFocus() ? active : palette().color(QPalette::Window), 2));
  painter.setBrush(palette().color(QPalette::Text));
  painter.drawEllipse(QPointF(positionOf(value()).x(), height() / 2.0), handleRadiusOf(*this), handleRadiusOf(*this));
}

bool ShapeSlider::event(QEvent* event) {
  if (event->type() == QEvent::FocusOut) settle();
  if (event->type() == QEvent::FontChange) setMinimumHeight(2 * trackMarginOf(*this) + 4);
  if (event->type() != QEvent::ToolTip || stops_.empty()) return QSlider::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const wire::ShapeOption& stop = stops_[stopAt(help->pos().x())];
  const QString reason = stop.refusal().empty() ? "" : tr(" cannot run: %1.").arg(text(stop.refusal()));
  QToolTip::showText(help->globalPos(), plainTooltip(shapeLabel(stop.shape()) + reason), this);
  return true;
}

void ShapeSlider::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void ShapeSlider::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() & Qt::LeftButton) setValue(stopAt(event->position().x()));
}

void ShapeSlider::mouseReleaseEvent(QMouseEvent*) { settle(); }

/// Arrow keys pass over the stops that cannot run, if there is a legal one beyond.
void ShapeSlider::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const int direction = key == Qt::Key_Right || key == Qt::Key_Up    ? 1
                        : key == Qt::Key_Left || key == Qt::Key_Down ? -1
                                                                     : 0;
  for (int stop = value() + direction; direction != 0 && stop >= 0 && stop < std::ssize(stops_); stop += direction) {
    if (stops_[stop].refusal().empty()) return setValue(stop);
  }
  QSlider::keyPressEvent(event);
}

void ShapeSlider::keyReleaseEvent(QKeyEvent* event) {
  if (!event->isAutoRepeat()) settle();
}

void ShapeSlider::wheelEvent(QWheelEvent* event) {
  QSlider::wheelEvent(event);
  wheelRest_.start();
}

}  // namespace isobar::views
