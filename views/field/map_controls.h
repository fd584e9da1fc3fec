#pragma once

#include "views/field/option_controls.h"
#include "views/field/scene_feed.h"

class QBoxLayout;
class QToolButton;

namespace isobar::views {

/// The rows above the map, and the panels that drop from them.
class MapControls final : public OptionControls {
  Q_OBJECT

 public:
  MapControls(const RunModel& model, const SceneFeed& feed, ViewOptions& options, const QList<QAction*>& exports);

  /// It belongs beside the colour bar.
  QWidget* coloursButton() const { return coloursButton_; }

 signals:
  void sectionToolToggled(bool isOn);

 private:
  QBoxLayout* makeMainRow(const QList<QAction*>& exports);
  QToolButton* makeProjectionButton();
  QBoxLayout* makeWavesRow();
  QWidget* makeLayersPanel();
  QWidget* makeColoursPanel();
  QWidget* makeIsosurfaceRow();
  QToolButton* makeDropButton(const char* name, const QString& meaning, QWidget* panel);

  const Scene& scene() const { return feed_.scene(); }
  void setLimits(const std::optional<ColourScale>& scale);

  const SceneFeed& feed_;
  QWidget* coloursButton_;
};

}  // namespace isobar::views
