#pragma once

#include <QWidget>

class QHBoxLayout;
class QLabel;

namespace isobar::views {

/// A step's title, over its text in one or two columns. It keeps one height, so that the views hold still.
class Narration final : public QWidget {
 public:
  struct Column {
    QString html;  ///< From `htmlOf`.
    bool isQuestion = false;
  };

  Narration();

  /// At the right of the title.
  void addToHeading(QWidget* widget);
  void tell(const QString& title, const std::vector<Column>& columns);

 private:
  void changeEvent(QEvent* event) override;
  void suitFont();

  QHBoxLayout* heading_;
  QLabel* title_;
  std::array<QLabel*, 2> columns_{};
};

}  // namespace isobar::views
