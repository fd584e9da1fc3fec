#pragma once

// The figures that a lesson's text can mention, worked out from the data on show.

#include "views/lesson/catalogue.h"
#include "views/lesson/lesson.h"

namespace isobar::views {

/// Throws InputError, with the line, for an unknown name or the wrong number of arguments.
void requireKnown(const Mention& mention);

Need needOf(const Mention& mention);

/// With its unit; empty while the data lack it. `choices` are those of the stage's controls.
QString figureOf(const Mention& mention, const RunModel& model, const QMap<QString, QString>& choices);

}  // namespace isobar::views
