#include "app/desktop/start_page.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>

#include "app/desktop/library.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

enum OfferRole { kSummary = Qt::AccessibleDescriptionRole, kPath = Qt::UserRole };

/// A title in bold, over two lines of summary.
class OfferDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
    return {1, 3 * option.fontMetrics.height() + 20};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const bool isLit = option.state.testFlag(QStyle::State_MouseOver) || option.state.testFlag(QStyle::State_HasFocus);
    const QRect inside = option.rect.adjusted(12, 6, -12, -10);
    QFont font = option.font;
    painter->save();
    painter->fillRect(option.rect.adjusted(0, 0, 0, -4), option.palette.color(isLit ? QPalette::Mid : QPalette::Base));
    painter->setPen(option.palette.color(isLit ? QPalette::Text : QPalette::PlaceholderText));
    painter->drawText(inside.adjusted(0, option.fontMetrics.height() + 2, 0, 0), Qt::TextWordWrap,
                      index.data(kSummary).toString());
    font.setBold(true);
    painter->setFont(font);
    painter->setPen(option.palette.color(QPalette::Link));
    painter->drawText(inside, 0,
                      QFontMetrics(font).elidedText(index.data().toString(), Qt::ElideMiddle, inside.width()));
    painter->restore();
  }
};

void fillOffers(QListWidget& list, const QList<Offer>& offers) {
  list.clear();
  for (const Offer& offer : offers) {
    auto* item = new QListWidgetItem(offer.title, &list);
    item->setData(kSummary, offer.summary);
    item->setData(kPath, offer.path);
    item->setToolTip(views::plainTooltip(offer.summary));
  }
}

}  // namespace

StartPage::StartPage(QWidget* parent)
    : QWidget(parent), lessons_(new QListWidget), cases_(new QListWidget), recent_(new QListWidget) {
  setObjectName("startPage");
  setAutoFillBackground(true);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(28, 16, 28, 20);
  grid->setHorizontalSpacing(24);
  grid->setVerticalSpacing(10);
  int column = 0;
  for (const auto& [list, name, heading] : {std::tuple{lessons_, "lessons", tr("Lessons")},
                                            {cases_, "cases", tr("Weather to run")},
                                            {recent_, "recentFiles", tr("Demos and recent files")}}) {
    QLabel* label = views::plainLabel(views::Voice::Strong, heading);
    QFont large = label->font();
    large.setPointSizeF(1.35 * large.pointSizeF());
    label->setFont(large);
    list->setObjectName(name);
    list->setAccessibleName(heading);
    list->setItemDelegate(new OfferDelegate(list));
    list->setFrameShape(QFrame::NoFrame);
    list->setMouseTracking(true);
    list->viewport()->setBackgroundRole(QPalette::Window);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    const auto choose = [this](const QListWidgetItem* item) {
      if (isHidden()) return;
      hide();
      item->listWidget() == cases_ ? emit caseChosen(item->text()) : emit fileChosen(item->data(kPath).toString());
    };
    connect(list, &QListWidget::itemClicked, this, choose);
    connect(list, &QListWidget::itemActivated, this, choose);
    grid->addWidget(label, 1, column);
    grid->addWidget(list, 2, column++);
  }
  auto* back = new QPushButton(tr("Back to the workbench"));
  connect(back, &QPushButton::clicked, this, &QWidget::hide);
  grid->addWidget(back, 0, 2, Qt::AlignRight);
  grid->addWidget(views::plainLabel(views::Voice::Quiet,
                                    tr("Lessons and demos need no GPU. Any file can also be dropped on this window.")),
                  0, 0, 1, 2);
  hide();
}

void StartPage::showEvent(QShowEvent*) {
  const Offer storm{tr("A storm on a GPU"),
                    tr("Ten days of moist weather, with the time and occupancy of every block size."), recordedStorm()};
  QList<Offer> files = recentFiles();
  files.removeIf([&](const Offer& file) { return file.path == storm.path; });
  fillOffers(*lessons_, shippedLessons());
  fillOffers(*cases_, shippedCases());
  fillOffers(*recent_, QList{storm} + files);
  lessons_->setCurrentRow(0);
  lessons_->setFocus();
}

void StartPage::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Escape ? hide() : QWidget::keyPressEvent(event);
}

}  // namespace isobar::app
