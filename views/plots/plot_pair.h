#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace isobar::views {

/// A main plot and a lesser one: side by side where it is wide, and otherwise one above the other.
class PlotPair final : public QWidget {
 public:
  PlotPair(QWidget* main, QWidget* lesser) : box_(new QBoxLayout(QBoxLayout::TopToBottom, this)) {
    box_->setContentsMargins({});
    box_->setSpacing(0);
    box_->addWidget(main, 3);
    box_->addWidget(lesser, 2);
  }

 private:
  void resizeEvent(QResizeEvent*) override {
    box_->setDirection(width() > 1.5 * height() && width() > 600 ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  }

  QBoxLayout* box_;
};

}  // namespace isobar::views
