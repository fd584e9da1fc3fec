#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QProgressBar;
class QPushButton;

namespace isobar::app {

/// One line for what the user must know, with what they can do about it. It takes the place of dialogs.
class Banner final : public QFrame {
  Q_OBJECT

 public:
  struct Message {
    QString text;
    QString actionName;
    std::function<void()> action;
    bool isProblem = false;
    bool isBusy = false;  ///< It shows progress, and cannot be dismissed.
  };

  Banner();

  /// An empty text hides the banner.
  void announce(Message message);
  const QString& text() const { return message_.text; }
  bool showsProblem() const { return message_.isProblem; }
  /// From 0 to 1, for a busy message whose end is known.
  void setProgress(double fraction);

 signals:
  void shownChanged(bool shown);

 private:
  void paintEvent(QPaintEvent* event) override;

  Message message_;
  QLabel* text_;
  QProgressBar* progress_;
  QPushButton* action_;
  QPushButton* dismiss_;
};

}  // namespace isobar::app
