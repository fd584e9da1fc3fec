#pragma once

#include "views/field/isosurface_feed.h"
#include "views/field/selection.h"
#include "views/field/wave_filter.h"

namespace isobar::views {

/// Asks the model for what the options need, and puts what has come into a Scene. It has no widget.
///
/// A live run's slices arrive one by one, so the scene stays at the last step that was whole until the next is.
class SceneFeed final : public QObject {
  Q_OBJECT

 public:
  /// The options must outlive it.
  SceneFeed(RunModel& model, const ViewOptions& options);

  /// Call it when the model or the options have changed.
  void update();
  const Scene& scene() const { return scene_; }
  std::optional<Region> region() const { return parts_ ? parts_->region() : std::nullopt; }
  /// Whether the scene has all that was asked for and can be had.
  bool isSettled() const;
  /// A sentence for each thing that was asked for and cannot be had.
  const QStringList& unmet() const { return unmet_; }

  /// From now on, scenes have an interpolator even if nothing drawn needs one.
  void wantInterpolator();
  /// While held, no colour range, contour interval or reference speed widens.
  void holdRanges(bool areHeld) { areRangesHeld_ = areHeld; }
  /// The scale that would just cover the frame on show.
  std::optional<ColourScale> fittingScale() const;

 signals:
  void changed();
  void failed(const QString& sentence);

 private:
  /// Frames of one step, or means over one span.
  struct Moment {
    Selection chosen;
    Frames frames;
    std::int64_t step = 0;
    QString meanSpan;
    std::optional<IsosurfaceFeed::Made> isosurface;
    std::optional<WaveFilter::Made> filtered;
  };

  void beginMesh();
  void request(const Selection& chosen);
  Frames framesAt(const Selection& chosen, std::int64_t step, const Frames& held = {}) const;
  std::int64_t nearestStep(const Selection& chosen) const;
  std::optional<Moment> findMean(const Selection& chosen);
  std::optional<Moment> findWithIsosurface(const Selection& chosen);
  std::optional<Moment> findFiltered(const Selection& chosen);
  std::optional<Moment> findFrames(const Selection& chosen);
  bool mayYetCome() const;

  Layer layerOf(std::optional<profiler::SliceId> slice, const Frames& frames) const;
  Extremes extremesOf(profiler::SliceId slice) const;
  /// The variable of the colours, as they show it.
  const wire::FieldInfo& colouredField() const;
  ColourScale steadyScale(profiler::SliceId slice);
  void addColours();
  void addContours();
  void addWind();
  void addTerrain(profiler::SliceId slice);
  void addIsosurface();

  RunModel& model_;
  const ViewOptions& options_;
  Scene scene_;
  std::optional<Moment> shown_;
  std::shared_ptr<MeshParts> parts_;
  TimeMeans means_;
  WaveFilter filter_;
  std::shared_ptr<IsosurfaceFeed> isosurface_;
  Frames terrain_;
  std::map<profiler::SliceId, ColourScale> scales_;
  std::map<profiler::SliceId, double> intervals_;
  QStringList unmet_;
  std::int64_t wantedStep_ = 0;
  bool isWaiting_ = true;
  bool hasFailed_ = false;
  bool wantsInterpolator_ = false;
  bool areRangesHeld_ = false;
  Background background_;
};

}  // namespace isobar::views
