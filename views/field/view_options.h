#pragma once

#include <QMap>
#include <QString>
#include <optional>

#include "views/field/colour_scale.h"
#include "views/field/geometry/projection.h"

namespace isobar::views {

using ViewState = QMap<QString, QString>;

enum class CellStyle { Automatic, Smooth, Flat };

/// All that the user has asked of the map. Variables go by name, and levels by number from 1 or as "500hPa", so the
/// options hold from run to run. Whatever is empty is chosen to suit the data.
struct ViewOptions {
  QString variable;
  QString level;
  CellStyle cells = CellStyle::Automatic;
  std::optional<Palette> palette;
  std::optional<double> low;
  std::optional<double> high;

  MapKind projection = MapKind::Globe;
  std::optional<double> latitude;
  std::optional<double> longitude;
  std::optional<double> zoom;
  std::optional<double> meridian;
  double tilt = 0;

  QString contours;
  QString contourLevel;
  std::optional<double> contourInterval;
  bool arrows = false;
  bool streamlines = false;
  QString windLevel;
  bool edges = false;
  bool terrain = false;
  bool coastlines = true;
  bool graticule = true;
  QString isosurface;
  std::optional<double> isoValue;
  std::optional<double> exaggeration;
  bool mean = false;
  double meanSkip = 0;  ///< Per cent of the run, from its start.
  /// The zonal wavenumbers that the colours keep.
  std::optional<double> wavesFrom;
  std::optional<double> wavesTo;

  /// Throws InputError for an unknown key or a malformed value.
  static ViewOptions from(const ViewState& state);
  /// Leaves out what is at its default.
  ViewState state() const;

  Viewpoint viewpoint(const std::optional<Region>& region) const;
  void setViewpoint(const Viewpoint& viewpoint);
  void goHome() { latitude = longitude = zoom = meridian = std::nullopt; }
};

}  // namespace isobar::views
