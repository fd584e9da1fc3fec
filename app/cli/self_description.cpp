#include "app/cli/self_description.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <regex>

#include "engine/core/spelling.h"

namespace isobar::app {
namespace {

constexpr const char* kOpening = R"(.TH ISOBAR 1 "" "Isobar )" ISOBAR_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
isobar \- run, profile and tune an atmosphere model, FFTs and your own CUDA kernels
.SH SYNOPSIS
.B isobar
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
{}
With \-\-json, a command prints one JSON object on standard output; progress goes to standard error.
An existing file is replaced only with \-\-force.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 for success, 2 for bad input, and 1 for a run that failed.
.SH FILES
.TP
.I ~/.local/share/isobar
Tuned shapes.
.TP
.I ~/.cache/isobar
Compiled kernels, which may be deleted at any time.
.SH SEE ALSO
.BR isobar\-ui (1),
and the manual in share/doc/isobar of the installation.
)";

std::string roff(const std::string& text) {
  static const std::regex kSpecial(R"([-\\])");
  return "\\&" + std::regex_replace(text, kSpecial, R"(\$&)");
}

std::vector<const CLI::App*> shownCommands(const CLI::App& parent) {
  return parent.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string describeCommands(const CLI::App& parent, const std::string& path) {
  std::string page;
  for (const CLI::App* command : shownCommands(parent)) {
    const std::string name = path + " " + command->get_name();
    page += fmt::format(".SS {}\n{}.\n", name, roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr() || option->check_lname("json")) continue;
      const std::string value = option->get_items_expected_max() == 0 ? "" : option->get_type_name();
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option->get_name(true, true)),
                          std::regex_replace(roff(value), std::regex("\\|"), "|\\:"), roff(option->get_description()));
      if (!option->get_default_str().empty()) page += roff("The default is " + option->get_default_str() + ".\n");
    }
    page += ".PP\n" + std::regex_replace(roff(command->get_footer()), std::regex("\n +"), "\n.br\n") + "\n";
    page += describeCommands(*command, name);
  }
  return page;
}

/// A type such as "fp32|fp64" lists its choices. What stands for other values, such as FILE.toml, has capitals.
std::vector<std::string> choicesOf(const CLI::Option& option) {
  static const std::regex kChoice("(?:^|[|{,])([a-z][-a-z0-9]*)(?=$|[|},])");
  const std::string type = option.get_type_name();
  return {std::sregex_token_iterator(type.begin(), type.end(), kChoice, 1), {}};
}

}  // namespace

std::string manualPage(const CLI::App& program) {
  return fmt::format(kOpening, roff(program.get_description())) + describeCommands(program, "isobar") + kClosing;
}

std::vector<std::string> completions(const CLI::App& program, const std::vector<std::string>& words) {
  const std::string begun = words.empty() ? "" : words.back();
  const CLI::App* command = &program;
  const CLI::Option* awaitingValue = nullptr;
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    if (words[at] == "--") return {};
    const CLI::Option* option = words[at].starts_with('-') ? command->get_option_no_throw(words[at]) : nullptr;
    if (std::exchange(awaitingValue, option && option->get_items_expected_max() > 0 ? option : nullptr)) continue;
    for (const CLI::App* inner : shownCommands(*command)) {
      if (inner->get_name() == words[at]) command = inner;
    }
  }
  std::vector<std::string> offers;
  if (awaitingValue) {
    offers = choicesOf(*awaitingValue);
  } else {
    for (const CLI::App* inner : shownCommands(*command)) offers.push_back(inner->get_name());
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_positional()) std::ranges::move(choicesOf(*option), std::back_inserter(offers));
      if (!begun.starts_with('-')) continue;
      for (const std::string& name : option->get_lnames()) offers.push_back("--" + name);
    }
  }
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(begun); });
  return offers;
}

std::string suggestionFor(const CLI::App& program, const std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word != words.begin() && !word->starts_with("--")) continue;
    std::vector<std::string> begun(words.begin(), word);
    begun.emplace_back(word->starts_with("--") ? "--" : "");
    const std::vector<std::string> known = completions(program, begun);
    const std::string name = word->substr(0, word->find('='));
    if (std::ranges::count(known, name) == 0) return engine::suggestion(name, known);
  }
  return {};
}

}  // namespace isobar::app
