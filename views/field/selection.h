#pragma once

// What the options name in the run on show, and what that run lacks.

#include <QStringList>

#include "profiler/capture/field_axes.h"
#include "profiler/trace/frame_store.h"
#include "views/field/view_options.h"

namespace isobar::views {

class RunModel;

/// A field on the sphere, by its name, or else by its label or standard name.
std::optional<int> findField(const wire::RunInfo& run, const QString& name);

/// A level as the options hold it, and back. A height finds the nearest level; any other value must be exact.
QString levelKey(const profiler::Levels& levels, int level);
std::optional<int> findLevel(const profiler::Levels& levels, const QString& key);
/// "Level 3, 1.2 km" or "500 hPa".
QString levelLabel(const profiler::Levels& levels, int level);
/// "Temperature at 500 hPa"
QString sliceLabel(const wire::RunInfo& run, profiler::SliceId slice);
/// "12.5 m/s", or "2 × 10⁻⁵/s".
QString quantityLabel(double value, const QString& unit, int digits = 6);

/// A live run can give any slice; a recording has only those that were kept.
bool canGive(const RunModel& model, profiler::SliceId slice);
/// The level that a key names, or else the first that can be had.
profiler::SliceId sliceNear(const RunModel& model, int field, const QString& levelKey);

/// Why the data cannot give each thing, as a sentence; empty if they can.
struct Lacks {
  QString wind;
  QString terrain;
  QString isosurface;
  QString mean;
  QString coastlines;

  static Lacks of(const RunModel& model);
};

/// Whether a field has the levels for an isosurface, and all of them can be had.
bool hasVolume(const RunModel& model, int field);

struct Selection {
  std::optional<profiler::SliceId> colours;
  std::optional<profiler::SliceId> contours;
  std::optional<profiler::SliceId> eastward;
  std::optional<profiler::SliceId> northward;
  std::optional<profiler::SliceId> terrain;
  std::optional<int> volume;
  bool isMean = false;
  std::optional<std::pair<int, int>> waves;  ///< The first and last that the colours keep.
  QStringList unmet;                         ///< A sentence for each thing that was asked for and cannot be had.

  /// The colours are the model's own slice.
  static Selection of(const ViewOptions& options, const RunModel& model);
  /// Those that are drawn together, of one step: the colours first, and not the terrain.
  std::vector<profiler::SliceId> slices() const;
};

/// Switches off whatever the options ask for that the run cannot give.
void dropWhatIsLacking(ViewOptions& options, const RunModel& model);

inline constexpr int kEveryWave = 1 << 20;

/// The eastward and northward wind, if the run has both.
std::optional<std::pair<int, int>> windFields(const wire::RunInfo& run);

}  // namespace isobar::views
