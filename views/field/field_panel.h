#pragma once

#include <QWidget>

#include "views/model/run_model.h"

class QComboBox;
class QLabel;
class QSlider;
class QStackedLayout;

namespace isobar::views {

class ColourBar;
class Globe;

/// What the workload computed: the globe with its variable, level, colour bar and time, or else its curves.
class FieldPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit FieldPanel(RunModel& model);

 private:
  QWidget* makeGlobePage();
  void listChoices();
  void greyOutMissing();
  void choose();
  void showFrame();
  void showTime();

  RunModel& model_;
  QStackedLayout* pages_;
  QComboBox* variable_;
  QComboBox* level_;
  Globe* globe_;
  ColourBar* colourBar_;
  QSlider* scrubber_;
  QLabel* moment_;
};

}  // namespace isobar::views
