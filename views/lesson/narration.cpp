#include "views/lesson/narration.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QScrollArea>

#include "views/style/theme.h"

namespace isobar::views {

Narration::Narration() : heading_(new QHBoxLayout), title_(plainLabel(Voice::Strong)) {
  title_->setObjectName("stepTitle");
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* text = new QWidget;
  auto* row = new QHBoxLayout(text);
  row->setContentsMargins({});
  row->setSpacing(28);
  for (QLabel*& column : columns_) {
    column = new QLabel;
    column->setObjectName("stepText");
    column->setTextFormat(Qt::RichText);
    column->setWordWrap(true);
    column->setAlignment(Qt::AlignTop);
    row->addWidget(column, 1);
  }
  auto* area = new QScrollArea;
  area->setObjectName("stepScroll");
  area->setWidget(text);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(14, 8, 14, 2);
  layout->setSpacing(4);
  heading_->addWidget(title_, 1);
  layout->addLayout(heading_);
  layout->addWidget(area, 1);
  suitFont();
}

void Narration::addToHeading(QWidget* widget) { heading_->addWidget(widget); }

void Narration::tell(const QString& title, const std::vector<Column>& columns) {
  title_->setText(title);
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const Column column = index < columns.size() ? columns[index] : Column();
    columns_[index]->setText(column.html);
    columns_[index]->setForegroundRole(column.isQuestion ? QPalette::LinkVisited : QPalette::WindowText);
    columns_[index]->setVisible(index < columns.size());
  }
}

void Narration::changeEvent(QEvent* event) {
  if (event->type() == QEvent::FontChange) suitFont();
}

void Narration::suitFont() {
  const auto enlarge = [this](QLabel& label, double factor) {
    QFont larger = label.font();
    larger.setPointSizeF(factor * font().pointSizeF());
    label.setFont(larger);
  };
  enlarge(*title_, 1.6);
  for (QLabel* column : columns_) enlarge(*column, 1.25);
  setFixedHeight(title_->fontMetrics().height() + 4 * (columns_[0]->fontMetrics().lineSpacing() + 1) + 16);
}

}  // namespace isobar::views
