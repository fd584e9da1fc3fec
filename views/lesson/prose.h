#pragma once

#include <functional>

#include "views/lesson/lesson.h"

namespace isobar::views {

/// A passage as HTML of paragraphs, emphasis and code alone: it links to nothing and loads nothing. Each figure is
/// in bold, as `figure` gives it.
QString htmlOf(const Passage& passage, const std::function<QString(const Mention&)>& figure);

}  // namespace isobar::views
