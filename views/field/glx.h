#pragma once

struct _XDisplay;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming): Xlib's own.

namespace isobar::views {

/// Where there is none, Qt ends the program as soon as it is asked for a context.
bool hasGlxFormat(_XDisplay* display);

}  // namespace isobar::views
