#pragma once

// The arithmetic of a Query, the same for a live run and for a recording.

#include <map>
#include <memory>

#include "profiler/inspect/zonal_bands.h"
#include "profiler/inspect/zonal_waves.h"

namespace isobar::profiler {

/// A run's fields at one step. See engine::Workload, whose sampling this mirrors.
class FieldSource : public Transformer {
 public:
  virtual std::vector<float> slice(int field, int level) = 0;
  virtual std::vector<float> volume(int field) = 0;
  virtual float at(int field, int level, std::int64_t place) = 0;
};

/// A mesh and its indexes, each built when it is first needed.
class Geometry {
 public:
  explicit Geometry(std::shared_ptr<const wire::Mesh> mesh) : mesh_(std::move(mesh)) {}

  std::size_t places(bool ofCorners) const { return ofCorners ? mesh_->corners_size() / 3 : mesh_->cell_sides_size(); }
  const Interpolator& interpolator();
  const ZonalBands& bands(bool ofCorners);
  std::shared_ptr<const Circles> wholeGlobe(bool ofCorners);
  std::shared_ptr<const Circles> circlesAt(std::vector<double> latitudes, bool ofCorners);

 private:
  std::shared_ptr<const wire::Mesh> mesh_;
  std::optional<Interpolator> interpolator_;
  std::array<std::optional<ZonalBands>, 2> bands_;
  std::array<std::shared_ptr<const Circles>, 2> globes_;
};

/// Whether the answer draws on many steps. A SERIES that `follows` covers the whole run, and grows with it.
bool isThroughTime(const wire::Query& query);

/// Whether it needs Fourier transforms.
bool isSpectral(const wire::Query& query);

/// The answer that says only why there is none.
wire::Answer refusalOf(const wire::Query& query, const std::string& sentence);

/// One query, gathering its answer a step at a time.
class Inquiry {
 public:
  /// `geometry` is null for a run with no mesh. Throws InputError, as a sentence, for a query that has no answer.
  Inquiry(wire::Query query, const wire::RunInfo& run, Geometry* geometry);

  const wire::Query& query() const { return query_; }
  /// The levels that it reads.
  const std::vector<int>& levels() const { return levels_; }

  /// A query through time gains a sample, which has this weight in a mean. Any other gets a new answer.
  void take(std::int64_t step, FieldSource& source, double weight = 1);
  /// Of a SERIES: whether it has a sample less than `reach` steps from `step`.
  bool hasSampleNear(std::int64_t step, std::int64_t reach) const;
  wire::Answer answer(double progress) const;

 private:
  void layOutSection(const Interpolator& interpolator, bool ofCorners);
  void layOutCircles(Geometry& geometry, bool ofCorners);
  std::vector<float> read(FieldSource& source) const;
  std::vector<float> readWaves(FieldSource& source) const;

  wire::Query query_;
  const wire::RunInfo& run_;
  std::size_t places_ = 0;
  std::vector<int> levels_;
  std::vector<double> x_;
  std::vector<Stencil> stencils_;  // One for each x, or the one place.
  std::shared_ptr<const Circles> circles_;

  std::vector<float> latest_;
  std::map<std::int64_t, float> series_;
  std::vector<double> sums_;
  std::vector<double> weights_;  // Missing values have none.
  std::int64_t samples_ = 0;
  std::int64_t firstStep_ = 0;
  std::int64_t lastStep_ = 0;
};

}  // namespace isobar::profiler
