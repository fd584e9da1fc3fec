#include "app/desktop/banner.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

#include "views/style/theme.h"

namespace isobar::app {

Banner::Banner()
    : text_(views::plainLabel()),
      progress_(new QProgressBar),
      action_(new QPushButton),
      dismiss_(new QPushButton(tr("Dismiss"))) {
  text_->setObjectName("bannerText");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  action_->setObjectName("bannerAction");
  dismiss_->setObjectName("bannerDismiss");
  progress_->setTextVisible(false);
  progress_->setFixedSize(140, 10);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 4, 8, 4);
  layout->addWidget(text_, 1);
  for (QWidget* control : std::initializer_list<QWidget*>{progress_, action_, dismiss_}) layout->addWidget(control);
  connect(dismiss_, &QPushButton::clicked, this, [this] { announce({}); });
  connect(action_, &QPushButton::clicked, this, [this] {
    const std::function<void()> action = message_.action;  // It may well replace the message.
    action();
  });
}

void Banner::announce(Message message) {
  message_ = std::move(message);
  text_->setText(message_.text);
  // A label that may wrap asks a toolbar for several lines even when one would do.
  text_->setWordWrap(fontMetrics().horizontalAdvance(message_.text + message_.actionName) > window()->width() - 200);
  text_->setMinimumWidth(1);
  action_->setText(message_.actionName);
  action_->setVisible(message_.action != nullptr);
  progress_->setRange(0, 0);
  progress_->setVisible(message_.isBusy);
  dismiss_->setVisible(!message_.isBusy);
  update();
  emit shownChanged(!message_.text.isEmpty());
}

void Banner::setProgress(double fraction) {
  progress_->setRange(0, 1000);
  progress_->setValue(qRound(1000 * fraction));
}

void Banner::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  QColor accent = palette().color(message_.isProblem ? QPalette::LinkVisited : QPalette::Link);
  painter.fillRect(0, 0, 4, height(), accent);
  accent.setAlpha(40);
  painter.fillRect(rect(), accent);
}

}  // namespace isobar::app
