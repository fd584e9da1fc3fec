#pragma once

#include <QWidget>

class QListWidget;

namespace isobar::app {

/// Lessons, cases and recent files, over the whole of its parent's workspace. It hides once one is chosen.
class StartPage final : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(QWidget* parent);

 signals:
  void fileChosen(const QString& path);
  void caseChosen(const QString& name);

 private:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  QListWidget* lessons_;
  QListWidget* cases_;
  QListWidget* recent_;
};

}  // namespace isobar::app
