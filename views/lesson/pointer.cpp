#include "views/lesson/pointer.h"

#include <QPainter>
#include <QPainterPath>

namespace isobar::views {

Pointer::Pointer(QWidget* parent) : QWidget(parent) {
  setObjectName("pointer");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  pulse_.setInterval(20);
  connect(&pulse_, &QTimer::timeout, this, &Pointer::follow);
}

void Pointer::pointAt(QWidget* widget, const QString& name) {
  widget_ = widget;
  name_ = name;
  follow();
}

void Pointer::setSpotlight(bool isOn) {
  hasSpotlight_ = isOn;
  follow();
  update();
}

void Pointer::follow() {
  const QWidget* target = widget_;
  if (!name_.isEmpty()) {
    for (const QWidget* named : parentWidget()->findChildren<QWidget*>(name_))
      target = named->isVisible() ? named : target;
  }
  const QRect ring = target ? QRect(target->mapTo(parentWidget(), QPoint()), target->size()) : QRect();
  const QPoint spot = hasSpotlight_ ? mapFromGlobal(QCursor::pos()) : QPoint();
  if (ring != ring_ || spot != spot_) update();
  ring_ = ring;
  spot_ = spot;
  widget_ || !name_.isEmpty() || hasSpotlight_ ? pulse_.start(hasSpotlight_ ? 20 : 60) : pulse_.stop();
}

void Pointer::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double line = fontMetrics().height();
  if (!ring_.isEmpty()) {
    painter.setPen(QPen(palette().color(QPalette::LinkVisited), line / 7));
    painter.drawRoundedRect(QRectF(ring_).adjusted(-2.5, -2.5, 2.5, 2.5), 4, 4);
  }
  if (!hasSpotlight_) return;
  QPainterPath shade;
  shade.addRect(rect());
  shade.addEllipse(QPointF(spot_), 6 * line, 6 * line);
  painter.fillPath(shade, QColor(0, 0, 0, 165));
}

}  // namespace isobar::views
