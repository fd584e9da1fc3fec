#include "engine/olam/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/olam/facts.h"
#include "engine/olam/site.h"
#include "engine/olam/vertical_grid.h"
#include "engine/olam/view.h"
#include "engine/workload/toml_table.h"

namespace isobar::engine::olam {
namespace {

constexpr std::pair<const char*, const char*> kBuiltIn[] = {
#include "cases.inc"
};

constexpr std::size_t kMostTracers = 16;
constexpr std::size_t kMostDefinitions = 64;
constexpr std::size_t kMostRegions = 64;

RefinedRegion regionAt(double latitude, double longitude, double kilometres, int halvings, const Planet& planet) {
  return {pointAt(latitude, longitude), 1000 * kilometres / planet.radius / kDegree, halvings};
}

int wholeNumber(const Entry& entry, int least, int most) {
  const double value = entry.number(least, most);
  if (value != std::floor(value)) throw entry.mistake("it must be a whole number");
  return static_cast<int>(value);
}

void readNumber(const Entry& table, const std::string& key, double& value, double least, double most) {
  if (const auto entry = table.find(key)) value = entry->number(least, most);
}

void readFlag(const Entry& table, const std::string& key, bool& value) {
  if (const auto entry = table.find(key)) value = entry->flag();
}

class CaseReader {
 public:
  explicit CaseReader(Case& setup) : setup_(setup) {}

  void read(const Entry& file) {
    file.requireFormat(1);
    file.allowOnly(
        {"format", "run", "planet", "vertical", "define", "terrain", "initial", "physics", "tracers", "refine"});
    if (const auto table = file.find("planet")) readPlanet(*table);
    if (const auto table = file.find("vertical")) readVertical(*table);
    known_ = Site::variables(setup_.planet);
    if (const auto table = file.find("define")) readDefinitions(*table);
    readInitial(file.need("initial"));
    if (const auto table = file.find("terrain")) readTerrain(*table);
    if (const auto table = file.find("physics")) readPhysics(*table);
    if (const auto table = file.find("tracers")) readTracers(*table);
    if (const auto table = file.find("run")) readRun(*table);
    for (const Entry& table : file.itemsOf("refine")) readRegion(table);
    if (setup_.isShallowWater()) {
      if (const auto table = file.find("vertical")) throw table->mistake("shallow water has no levels");
      setup_.planet.isDeep = setup_.isStretched = false;
      setup_.levels = 1;
      setup_.lid = setup_.spongeBase = 1;
    }
  }

 private:
  void readPlanet(const Entry& table) {
    table.allowOnly({"radius", "rotation", "gravity", "gas_constant", "heat_capacity", "deep"});
    Planet& planet = setup_.planet;
    readNumber(table, "radius", planet.radius, 1e3, 1e9);
    readNumber(table, "rotation", planet.rotation, -1, 1);
    readNumber(table, "gravity", planet.gravity, 0.01, 1000);
    readNumber(table, "gas_constant", planet.gasConstant, 10, 1e4);
    readNumber(table, "heat_capacity", planet.heatCapacity, 10, 1e5);
    readFlag(table, "deep", planet.isDeep);
    if (planet.heatCapacity <= planet.gasConstant) throw table.mistake("heat_capacity must be more than gas_constant");
  }

  void readVertical(const Entry& table) {
    table.allowOnly({"lid", "stretched", "sponge_base"});
    const double spongeShare = setup_.spongeBase / setup_.lid;
    readNumber(table, "lid", setup_.lid, 100, 1e6);
    setup_.spongeBase = spongeShare * setup_.lid;
    readNumber(table, "sponge_base", setup_.spongeBase, 0, setup_.lid);
    readFlag(table, "stretched", setup_.isStretched);
  }

  Expression formula(const Entry& entry) const { return {entry.numberOrText(), entry.place(), known_}; }

  static void requireName(const Entry& entry) {
    if (!std::regex_match(entry.key(), std::regex("[A-Za-z][A-Za-z0-9_]{0,39}")))
      throw entry.mistake("a name is a letter and then up to 39 letters, digits or underscores");
  }

  void readDefinitions(const Entry& table) {
    for (const Entry& entry : table.entries()) {
      requireName(entry);
      if (known_.contains(entry.key())) throw entry.mistake("that name already has a meaning in formulas");
      if (setup_.definitions.size() == kMostDefinitions)
        throw entry.mistake(fmt::format("a case has at most {} definitions", kMostDefinitions));
      setup_.definitions.emplace_back(entry.key(), formula(entry));
      known_[entry.key()] = 0;
    }
  }

  void readInitial(const Entry& table) {
    if (table.find("surface")) {
      table.allowOnly({"surface", "wind", "balanced", "centre", "steady"});
    } else {
      table.allowOnly({"temperature", "wind", "pressure", "warming", "humidity", "reference_temperature", "centre",
                       "steady", "surface"});
      table.need("temperature");
      setup_.formulas[kPressureAtZero].emplace("1000", table.place(), known_);
    }
    for (const auto& [key, quantity] : {std::pair{"temperature", kAirTemperature},
                                        {"wind", kEastwardWind},
                                        {"pressure", kPressureAtZero},
                                        {"warming", kWarming},
                                        {"humidity", kHumidity},
                                        {"reference_temperature", kReferenceTemperature},
                                        {"surface", kWaterSurface}}) {
      if (const auto entry = table.find(key)) setup_.formulas[quantity] = formula(*entry);
    }
    readFlag(table, "steady", setup_.isSteady);
    readFlag(table, "balanced", setup_.balancesSurface);
    if (const auto centre = table.find("centre")) {
      const std::vector<Entry> place = centre->items();
      if (place.size() != 2) throw centre->mistake("it must be [latitude, longitude], in degrees");
      setup_.centre = pointAt(place[0].number(-90, 90), place[1].number(-360, 360));
    }
  }

  void readTerrain(const Entry& table) {
    table.allowOnly({"height"});
    const Entry height = table.need("height");
    setup_.hasEarthsTerrain = height.numberOrText() == "earth";
    if (!setup_.hasEarthsTerrain) setup_.formulas[kGround] = formula(height);
  }

  void readPhysics(const Entry& table) {
    table.allowOnly({"held_suarez"});
    readFlag(table, "held_suarez", setup_.isForced);
    if (setup_.isForced && setup_.isShallowWater())
      throw table.mistake("shallow water cannot have Held and Suarez's forcing");
  }

  void readTracers(const Entry& table) {
    for (const Entry& entry : table.entries()) {
      requireName(entry);
      if (isNameOfTheModel(entry.key())) throw entry.mistake("the model has a variable of that name");
      if (setup_.tracerNames.size() == kMostTracers)
        throw entry.mistake(fmt::format("a case has at most {} tracers", kMostTracers));
      setup_.tracerNames.push_back(entry.key());
      setup_.formulas.emplace_back(formula(entry));
    }
  }

  void readRun(const Entry& table) {
    table.allowOnly({"nxp", "levels", "days", "hours", "seconds_per_km", "show"});
    if (const auto entry = table.find("nxp")) setup_.nxp = wholeNumber(*entry, 2, 4096);
    if (const auto entry = table.find("levels"))
      setup_.levels =
          setup_.isShallowWater() ? wholeNumber(*entry, 1, 1) : wholeNumber(*entry, kFewestLevels, kMaxLevels);
    if (const auto entry = table.find("days")) setup_.usualSeconds = 86400 * entry->number(0, 1e6);
    if (const auto entry = table.find("hours")) {
      if (table.find("days")) throw entry->mistake("give days or hours, not both");
      setup_.usualSeconds = 3600 * entry->number(0, 1e6);
    }
    readNumber(table, "seconds_per_km", setup_.secondsPerKm, 0.01, 1000);
    if (const auto entry = table.find("show")) {
      setup_.shownField = entry->text();
      std::vector<std::string> names;
      for (const ShownField& field : fieldsOf(setup_)) names.push_back(field.info.name);
      if (names.front() != setup_.shownField)
        throw entry->mistake(fmt::format("this case's fields are {}", fmt::join(names, ", ")));
    }
  }

  void readRegion(const Entry& table) {
    table.allowOnly({"latitude", "longitude", "radius_km", "halvings"});
    if (setup_.regions.size() == kMostRegions)
      throw table.mistake(fmt::format("a case has at most {} regions", kMostRegions));
    setup_.regions.push_back(regionAt(table.need("latitude").number(-90, 90), table.need("longitude").number(-360, 360),
                                      table.need("radius_km").number(0, 1e6),
                                      wholeNumber(table.need("halvings"), 1, kMaxHalvings), setup_.planet));
  }

  Case& setup_;
  Values known_;
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) letter == separator ? void(parts.emplace_back()) : parts.back().push_back(letter);
  for (std::string& part : parts) part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
  return parts;
}

}  // namespace

Features Case::features() const {
  return {.isShaved = hasTerrain() && !isShallowWater(),
          .hasBed = hasTerrain() && isShallowWater(),
          .isForced = isForced,
          .isMoist = has(kHumidity),
          .tracers = (has(kHumidity) ? kWaterKinds : 0) + static_cast<int>(tracerNames.size())};
}

std::vector<std::string> builtInCaseNames() {
  std::vector<std::string> names;
  for (const auto& [name, text] : kBuiltIn) names.emplace_back(name);
  return names;
}

Case loadCase(const std::string& nameOrPath) {
  for (const auto& [name, text] : kBuiltIn) {
    if (name == nameOrPath) return parseCase(text, nameOrPath + ".toml");
  }
  return parseCase(readFile(nameOrPath, 1 << 16), nameOrPath);
}

Case parseCase(std::string text, const std::string& file) {
  const std::filesystem::path path = file;
  Case setup{.name = path.stem(), .text = std::move(text)};
  const toml::table root = parseToml(setup.text, path);
  CaseReader(setup).read({root, "", path});
  return setup;
}

std::vector<RefinedRegion> parseRegions(const std::string& text, const Planet& planet) {
  std::vector<RefinedRegion> regions;
  for (const std::string& region : split(text, ';')) {
    if (region.empty()) continue;
    const std::vector<std::string> parts = split(region, ',');
    const auto number = [&](int index, const char* what, double least, double most) {
      const auto value = parseNumber<double>(parts[index]);
      if (value && *value >= least && *value <= most && (index < 3 || *value == std::floor(*value))) return *value;
      throw InputError(fmt::format("In the refined region '{}', {} from {:g} to {:g}.", region, what, least, most));
    };
    if (parts.size() != 4)
      throw InputError(
          fmt::format("A refined region is LAT,LON,RADIUS_KM,HALVINGS, as in 50,130,2000,2, not '{}'.", region));
    if (regions.size() == kMostRegions)
      throw InputError(fmt::format("At most {} regions can be refined.", kMostRegions));
    regions.push_back(regionAt(
        number(0, "the latitude must be a number", -90, 90), number(1, "the longitude must be a number", -360, 360),
        number(2, "the radius must be a number of kilometres", 0, 100000),
        static_cast<int>(number(3, "the halvings must be a whole number", 1, kMaxHalvings)), planet));
  }
  return regions;
}

}  // namespace isobar::engine::olam
