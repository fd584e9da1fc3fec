#pragma once

#include "app/cli/report.h"

namespace isobar::app {

/// The tables and JSON of whichever studies the curves are from.
void describeCurves(const std::vector<wire::Curve>& curves, Report& report);

}  // namespace isobar::app
