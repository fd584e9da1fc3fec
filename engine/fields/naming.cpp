#include "engine/fields/naming.h"

#include <locale>

#include "engine/core/text.h"
#include "engine/core/words.h"
#include "engine/fields/olam_reader.h"

namespace isobar::engine::fields {
namespace {

std::string standardNameOf(const FieldInfo& field, const Grid& grid) {
  const std::string name = folded(field.name);
  if (areSameUnits(field.unit, "m/s") && !grid.hasOwnAxes) {
    if (isOneOf(name, {"u", "ua", "uwnd", "ureconstructzonal"})) return "eastward_wind";
    if (isOneOf(name, {"v", "va", "vwnd", "ureconstructmeridional"})) return "northward_wind";
  }
  const bool isTerrain = isOneOf(field.name, {"ter", "orog", "topography_c", "HSURF", "HGT", "HGT_M", "topo", "TOPO"});
  return isTerrain && !field.hasLevels && areSameUnits(field.unit, "m") ? "surface_altitude" : "";
}

bool isSigned(const FieldInfo& field) {
  const std::string words = folded(field.name + " " + field.standardName + " " + field.label);
  const std::string stem = folded(field.name.substr(0, field.name.find('_')));
  if (mentions(words, {"speed", "gust", "friction", "magnitude", "variance"})) return false;
  return isOneOf(stem,
                 {"u", "v", "w", "u10", "v10", "ua", "va", "uas", "vas", "wap", "uwnd", "vwnd", "vo", "vor", "div"})
         || mentions(words, {"wind", "velocity", "momentum", "vorticity", "divergence", "omega", "anomaly", "tendency",
                             "perturbation", "ureconstruct"});
}

std::string spellingOf(const std::string& unit) {
  std::string text;
  for (const std::string& part : wordsOf(folded(unit), " *^._")) {
    const bool isMetre = isOneOf(part, {"meter", "meters", "metre", "metres"});
    text += isMetre ? "m" : isOneOf(part, {"kelvin", "degk"}) ? "k" : part;
  }
  for (const auto& [quotient, product] : {std::pair{"/s", "s-1"}, {"/kg", "kg-1"}, {"/m2", "m-2"}, {"/m3", "m-3"}}) {
    if (const std::size_t at = text.find(quotient); at != std::string::npos)
      text.replace(at, std::string_view(quotient).size(), product);
  }
  std::erase_if(text, [](char letter) { return letter == '{' || letter == '}'; });
  return text;
}

}  // namespace

FieldInfo describeVariable(const NetcdfVariable& variable, const Grid& grid, bool hasLevels) {
  const auto text = [&](const char* name) { return plainText(variable.attributes.text(name)); };
  FieldInfo field{.name = plainText(variable.name),
                  .label = text("long_name"),
                  .unit = text("units"),
                  .hasLevels = hasLevels,
                  .standardName = text("standard_name")};
  if (const OlamVariable* known = grid.olam ? olamVariable(variable.name) : nullptr) {
    field.label = known->label;
    field.unit = known->unit;
    field.standardName = known->standardName;
  }
  if (field.label.empty()) field.label = field.name;
  if (field.standardName.empty()) field.standardName = standardNameOf(field, grid);
  field.isSigned = isSigned(field);
  return field;
}

int interestOf(const FieldInfo& field) {
  const std::string name = folded(field.name);
  const bool isTemperature = field.standardName == "air_temperature"
                             || isOneOf(name, {"t", "ta", "tas", "t2m", "temp", "temperature", "theta"});
  const bool isFamiliar = !field.standardName.empty() || mentions(name, {"pressure", "areacell", "cell_area"});
  return 8 * !field.isConstant + 4 * !field.isOnCorners + (isTemperature ? 2 : isFamiliar);
}

bool areSameUnits(const std::string& a, const std::string& b) {
  return a == b || a.empty() || b.empty() || spellingOf(a) == spellingOf(b);
}

std::string plainText(std::string text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  for (std::size_t valid = 0; valid < text.size();) {
    std::mbstate_t state{};
    valid += utf8.length(state, bytes + valid, bytes + text.size(), text.size());
    if (valid < text.size()) text[valid] = '?';
  }
  return printable(std::move(text));
}

}  // namespace isobar::engine::fields
