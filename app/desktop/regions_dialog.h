#pragma once

// The setting "LAT,LON,RADIUS_KM,HALVINGS[;...]", which asks for finer cells around places.

#include <QStringList>
#include <functional>

class QWidget;

namespace isobar::app {

/// Each region of the setting.
QStringList regionsOf(const QString& setting);
/// One halving over 1500 km, or as much of a smaller planet; `planetRadius` is in metres, and 0 when unknown.
QString usualRegion(double latitude, double longitude, double planetRadius);

/// Returns at once, and calls `use` if the user accepts a changed list.
void askForRegions(QWidget* parent, const QStringList& regions, double planetRadius,
                   std::function<void(const QStringList&)> use);

}  // namespace isobar::app
