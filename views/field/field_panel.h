#pragma once

#include <QMap>
#include <QWidget>
#include <memory>

#include "views/model/run_model.h"

namespace isobar::views {

class SideJob;
class TransformPanel;

/// What the workload computed: the map with its controls, colour bar and time, or else its curves and images.
class FieldPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit FieldPanel(RunModel& model);
  ~FieldPanel() override;

  /// The job that times an FFT at many lengths.
  SideJob& survey();
  SideJob& link();

  /// For the File menu: a picture, a video and a VTK file of what is on show.
  QList<QAction*> exportActions() const;

  /// The variable, level, projection, overlays and viewpoint, by the keys that docs/field-view.md lists.
  QMap<QString, QString> viewState() const;
  /// Keys that are left out take their defaults. It may be called before the run has arrived.
  /// Throws InputError, and changes nothing, for an unknown key or a malformed value.
  void restoreViewState(const QMap<QString, QString>& state);
  /// True once everything that was asked for is drawn, or is known to be lacking.
  bool isSettled() const;
  /// A sentence for each thing that was asked for and that the run lacks. The map shows them too.
  QStringList unmetRequests() const;

 signals:
  /// An export has ended; the sentence is for the user.
  void exported(const QString& path);
  void failed(const QString& sentence);

 private:
  class Map;
  std::unique_ptr<Map> map_;
  TransformPanel* curves_;
};

}  // namespace isobar::views
