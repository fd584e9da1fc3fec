#pragma once

// The manual page and the shell's completions, both made from the options that the parser knows.

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace isobar::app {

/// isobar(1), in roff.
std::string manualPage(const CLI::App& program);

/// What the last of the words typed so far could become. With none, the shell offers files.
std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words);

/// For the first of the words that looks like a misspelt command or option; see engine::suggestion.
std::string suggestionFor(const CLI::App& program, const std::vector<std::string>& words);

}  // namespace isobar::app
