#pragma once

#include <QWidget>
#include <array>

#include "views/model/run_model.h"
#include "views/model/throttle.h"

class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace isobar::views {

class ShapeSlider;

/// The selected kernel: its block sliders, and what that shape costs.
class KernelPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit KernelPanel(RunModel& model);

 private:
  struct Axis {
    QLabel* label;
    ShapeSlider* slider;
    QSpinBox* box;
  };

  QLayout* makeSliders();
  QLayout* makeFigures();
  void tryShape(const wire::Shape& shape);
  void showShape();
  void showKnobs(const wire::KernelInfo& kernel, bool isTunable);
  void showFigures();
  void showNote(const QString& refusal);

  RunModel& model_;
  QLabel* name_;
  QLabel* note_;
  std::array<Axis, 2> axes_{};
  QFormLayout* figures_ = nullptr;
  QLabel* time_ = nullptr;
  QLabel* launch_ = nullptr;
  QLabel* theoretical_ = nullptr;
  QLabel* achieved_ = nullptr;
  QFormLayout* knobs_;
  QString knobsListed_;
  QPushButton* tuned_;
  QPushButton* restore_;
  QPushButton* measureAll_;
  Throttle throttle_;
};

}  // namespace isobar::views
