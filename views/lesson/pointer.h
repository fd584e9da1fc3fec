#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace isobar::views {

/// A clear pane over its parent. It rings what the class should watch, and can darken all but the mouse's surroundings.
class Pointer final : public QWidget {
 public:
  explicit Pointer(QWidget* parent);

  /// At a widget; or else at the visible one of some name, which may come and go.
  void pointAt(QWidget* widget, const QString& name);
  void setSpotlight(bool isOn);

 private:
  void follow();
  void paintEvent(QPaintEvent* event) override;

  QPointer<QWidget> widget_;
  QString name_;
  QRect ring_;
  bool hasSpotlight_ = false;
  QPoint spot_;
  QTimer pulse_;
};

}  // namespace isobar::views
