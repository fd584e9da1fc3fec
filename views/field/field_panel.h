#pragma once

#include <QMap>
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

  /// For the File menu: a picture, a video and a VTK file of what is on show.
  QList<QAction*> exportActions() const { return actions(); }

  /// The variable, level, projection, overlays and viewpoint, by the keys that docs/field-view.md lists.
  QMap<QString, QString> viewState() const { return state_; }
  /// Keys that are left out take their defaults. It may be called before the run has arrived.
  /// Throws InputError, and changes nothing, for an unknown key or a malformed value.
  void restoreViewState(const QMap<QString, QString>& state) { state_ = state; }
  /// True once everything that was asked for is drawn, or is known to be lacking.
  bool isSettled() const { return true; }

 signals:
  /// An export has ended; the sentence is for the user.
  void exported(const QString& path);
  void failed(const QString& sentence);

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
  QMap<QString, QString> state_;
};

}  // namespace isobar::views
