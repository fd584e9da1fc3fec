#include "engine/custom/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <regex>

#include "engine/core/suffix.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/workload/toml_table.h"

namespace isobar::engine::custom {
namespace {

constexpr double kLargestSpace = 1e6;

std::string userName(const Axis& axis) {
  return axis.name == "x" || axis.name == "y" ? "block_" + axis.name : axis.name;
}

/// The constants, and the tunables all of whose values are numbers.
Values numbersAt(const Description& description, const BlockShape& shape) {
  Values numbers = description.constants;
  numbers["block_y"] = shape.y;
  for (const Axis& axis : description.axes) {
    const bool isNumeric = std::ranges::all_of(
        axis.values, [](const std::string& value) { return parseNumber<double>(value).has_value(); });
    if (isNumeric) numbers[userName(axis)] = parseNumber<double>(shape.valueOf(axis)).value_or(0);
  }
  return numbers;
}

Expression expressionOf(const Entry& entry, const Values& known) {
  return {entry.numberOrText(), entry.place(), known};
}

void requireIdentifier(const Entry& entry) {
  if (entry.key().size() > 200 || !std::regex_match(entry.key(), std::regex("[A-Za-z_]\\w*")))
    throw entry.mistake("it is not a name that C allows");
}

Axis readTunable(const Entry& entry) {
  requireIdentifier(entry);
  const std::string& name = entry.key();
  if (name == "x" || name == "y") throw entry.mistake("the block's sizes are called block_x and block_y");
  const bool isBlock = name == "block_x" || name == "block_y";
  Axis axis{isBlock ? name.substr(6) : name};
  for (const Entry& item : entry.items()) {
    const std::string value = item.numberOrText();
    const int number = parseNumber<int>(value).value_or(-1);
    if (isBlock && number < 1) throw item.mistake("a block's size is a whole number from 1");
    if (name == kMaxRegisters && (number < 16 || number > 255))
      throw item.mistake("a cap on registers is from 16 to 255");
    if (name == kCarveout && value != "auto" && (number < 0 || number > 100))
      throw item.mistake("a carve-out is \"auto\" or a percentage");
    if (value.empty() || value.find_first_of(",\n\r") != std::string::npos)
      throw item.mistake("a value cannot be empty, or hold a comma or a line break");
    if (std::ranges::count(axis.values, value) == 0) axis.values.push_back(value);
  }
  if (axis.values.empty()) throw entry.mistake("it needs at least one value");
  axis.fallback = axis.values.front();
  const auto numeric = [](const std::string& value) { return parseNumber<double>(value).value_or(-1); };
  std::ranges::stable_sort(axis.values, {}, numeric);
  return axis;
}

void readTunables(const Entry& table, Description& description) {
  table.need("block_x");
  double space = 1;
  for (const Entry& entry : table.entries()) {
    if (description.constants.contains(entry.key())) throw entry.mistake("it is a constant too");
    const Axis& axis = description.axes.emplace_back(readTunable(entry));
    description.defaultShape = description.defaultShape.with(axis, axis.fallback);
    space *= static_cast<double>(axis.values.size());
  }
  if (space > kLargestSpace)
    throw table.mistake(fmt::format("they make {} combinations, and the limit is {}", space, kLargestSpace));
  std::ranges::stable_sort(description.axes, {}, [](const Axis& axis) {
    return axis.name == "x" ? 0 : axis.name == "y" ? 1 : 2;
  });
}

void readFill(const Entry& entry, const Values& constants, Argument& argument) {
  const std::string fill = entry.numberOrText();
  argument.fill = fill == "random"  ? Argument::Fill::Random
                  : fill == "index" ? Argument::Fill::Index
                  : namesNpy(fill)  ? Argument::Fill::File
                                    : Argument::Fill::Constant;
  if (argument.fill == Argument::Fill::File) argument.file = entry.path();
  if (argument.fill == Argument::Fill::Constant) argument.value = expressionOf(entry, constants)(constants);
}

Argument readArgument(const Entry& table, const Values& constants) {
  table.allowOnly({"name", "type", "value", "shape", "fill", "output", "expected", "fields"});
  Argument argument{.name = table.need("name").text()};
  if (table.find("fields")) {
    table.allowOnly({"name", "fields"});
    for (const Entry& field : table.itemsOf("fields")) argument.fields.push_back(readArgument(field, constants));
    if (argument.fields.empty()) throw table.need("fields").mistake("a struct needs at least one");
    return argument;
  }
  argument.type = findNumberType(table.need("type").text());
  if (!argument.type)
    throw table.need("type").mistake("it must be float32, float64, or int or uint of 8, 16, 32 or 64 bits");
  const char* numberKey = table.find("shape") ? "fill" : "value";
  if (table.find("shape")) {
    table.allowOnly({"name", "type", "shape", "fill", "output", "expected"});
    double elements = 1;
    for (const Entry& size : table.itemsOf("shape"))
      elements *= static_cast<double>(argument.shape.emplace_back(expressionOf(size, constants).whole(constants, 1)));
    if (argument.shape.empty() || elements > 0x1p40)
      throw table.need("shape").mistake("an array has from 1 to 2^40 elements");
    if (const auto output = table.find("output")) argument.isOutput = output->flag();
    if (const auto expected = table.find("expected")) argument.expected = expected->path();
    argument.isOutput = argument.isOutput || !argument.expected.empty();
    if (table.find("fill") || !argument.isOutput) readFill(table.need("fill"), constants, argument);
  } else {
    table.allowOnly({"name", "type", "value"});
    argument.value = expressionOf(table.need("value"), constants)(constants);
  }
  if (std::uint64_t trial = 0; !argument.type->store(&trial, argument.value)) {
    throw table.need(numberKey).mistake(fmt::format("{} does not fit in {}", argument.value, argument.type->name));
  }
  return argument;
}

Launch readLaunch(const Entry& table, const Values& known) {
  Launch launch{table.need("kernel").text()};
  for (const Entry& size : table.need("grid").items()) launch.grid.push_back(expressionOf(size, known));
  if (launch.grid.empty() || launch.grid.size() > 3) throw table.need("grid").mistake("a grid has one to three sizes");
  if (const auto shared = table.find("shared")) launch.sharedBytes = expressionOf(*shared, known);
  for (const Expression& size : launch.grid) size.whole(known, 1);
  return launch;
}

void readReference(const Entry& table, Description& description) {
  table.allowOnly({"kernel", "block", "grid", "shared", "tolerance"});
  if (const auto tolerance = table.find("tolerance")) {
    description.tolerance = expressionOf(*tolerance, {})({});
    if (!(description.tolerance >= 0.0 && description.tolerance < 1.0))
      throw tolerance->mistake("it is relative, from 0 to below 1");
  }
  if (table.entries().size() == (description.tolerance ? 1 : 0)) return;
  const std::vector<Entry> block = table.need("block").items();
  if (block.empty() || block.size() > 2) throw table.need("block").mistake("a block has one or two sizes");
  const auto size = [&](const Entry& entry) {
    return static_cast<int>(
        std::min<std::int64_t>(expressionOf(entry, description.constants).whole(description.constants, 1), 1 << 20));
  };
  description.referenceShape = {size(block[0]), block.size() > 1 ? size(block[1]) : 1};
  description.reference = readLaunch(table, numbersAt(description, description.referenceShape));
}

bool hasOutput(const Argument& argument) {
  return argument.isOutput || std::ranges::any_of(argument.fields, hasOutput);
}

}  // namespace

std::int64_t Argument::elements() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::map<std::string, std::string> Description::tunablesAt(const BlockShape& shape) const {
  std::map<std::string, std::string> tunables;
  for (const Axis& axis : axes) tunables[userName(axis)] = shape.valueOf(axis);
  return tunables;
}

LaunchPlan Description::plan(const Launch& which, const BlockShape& shape) const {
  const Values numbers = numbersAt(*this, shape);
  for (const Expression& rule : restrictions) {
    if (&which == &launch && rule(numbers) == 0)
      return {.refusal = "it breaks the restriction " + rule.text(), .isExcluded = true};
  }
  try {
    std::array<std::int64_t, 3> grid{1, 1, 1};
    for (std::size_t axis = 0; axis < which.grid.size(); ++axis) grid[axis] = which.grid[axis].whole(numbers, 1);
    if (grid[0] > INT32_MAX || std::max(grid[1], grid[2]) > 65535)
      return {.refusal = "a grid is at most 2^31 - 1 blocks along x and 65535 along y and z"};
    return {.blocks = grid[0] * grid[1] * grid[2],
            .sharedBytes = static_cast<std::size_t>(which.sharedBytes ? which.sharedBytes->whole(numbers, 0) : 0),
            .gridY = static_cast<int>(grid[1]),
            .gridZ = static_cast<int>(grid[2])};
  } catch (const InputError& error) {
    const std::string sentence = error.what();
    return {.refusal = sentence.substr(0, sentence.size() - 1)};
  }
}

Description readDescription(const std::filesystem::path& path) {
  const std::string text = readFile(path, 1 << 20);
  const toml::table root = parseToml(text, path);
  const Entry file(root, "", path);
  file.requireFormat(1);
  file.allowOnly({"format", "source", "kernel", "grid", "shared", "restrictions", "include", "flags", "check",
                  "constants", "tunables", "argument", "reference"});

  Description description;
  description.sourcePath = file.need("source").path();
  description.source = readFile(description.sourcePath);
  if (description.source.starts_with("\xef\xbb\xbf")) description.source.erase(0, 3);
  description.fingerprint = fingerprint(text + description.source);
  description.options.push_back("-I" + absolute(description.sourcePath).parent_path().string());
  for (const Entry& folder : file.itemsOf("include"))
    description.options.push_back("-I" + absolute(folder.path()).string());
  for (const Entry& flag : file.itemsOf("flags")) description.options.push_back(flag.text());
  if (const auto check = file.find("check")) description.isChecked = check->flag();
  for (const Entry& table : file.itemsOf("constants")) {
    for (const Entry& constant : table.entries()) {
      requireIdentifier(constant);
      const double value = expressionOf(constant, description.constants)(description.constants);
      description.constants[constant.key()] = value;
    }
  }
  readTunables(file.need("tunables"), description);

  const Values known = numbersAt(description, description.defaultShape);
  description.launch = readLaunch(file, known);
  for (const Entry& rule : file.itemsOf("restrictions")) {
    if (description.restrictions.emplace_back(expressionOf(rule, known))(known) == 0) {
      throw rule.mistake("the first value of each tunable is its default, and the defaults break this");
    }
  }
  for (const Entry& table : file.need("argument").items())
    description.arguments.push_back(readArgument(table, description.constants));
  if (std::ranges::none_of(description.arguments, hasOutput))
    throw file.need("argument").mistake("no array has output = true, so no trial could be checked");
  if (const auto reference = file.find("reference")) readReference(*reference, description);
  return description;
}

}  // namespace isobar::engine::custom
