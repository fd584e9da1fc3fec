#pragma once

#include "views/lesson/lesson.h"

namespace isobar::views {

/// Changes a cue as a lesson's TOML block says. `line` is that of the block's opening fence. Throws InputError.
void readCue(Cue& cue, const QString& toml, const std::filesystem::path& file, int line);

/// Throws InputError if the keys, wherever each was set, do not make sense together.
void requireCoherent(const Cue& cue);

}  // namespace isobar::views
