#pragma once

// The words on a map. The window and an exported picture paint them alike.

#include <QPalette>

#include "views/field/sheet.h"

class QPainter;

namespace isobar::views {

/// The labels of the graticule and the contours, the marked places, the legend and the reference arrow.
void paintAnnotations(QPainter& painter, const Sheet& sheet, const QPalette& palette);

/// Lines of text on a plate of the background's colour, hung from a corner of the view. Returns the plate.
QRectF paintPlate(QPainter& painter, QRectF view, Qt::Alignment corner, const QStringList& lines, QColor ink,
                  const QPalette& palette);

/// The value of each layer at a place, as it is drawn, and the place itself.
QStringList readoutAt(const Sheet& sheet, Vector3 point);

}  // namespace isobar::views
