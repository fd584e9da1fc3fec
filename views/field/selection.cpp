#include "views/field/selection.h"

#include <QCoreApplication>

#include "views/model/labels.h"
#include "views/model/run_model.h"

namespace isobar::views {
namespace {

using profiler::Levels;
using profiler::levelsOf;
using profiler::SliceId;

struct SelectionWords {
  Q_DECLARE_TR_FUNCTIONS(selection)
};

template <class Matches>
std::optional<int> firstField(const wire::RunInfo& run, Matches matches) {
  for (int field = 0; field < run.fields_size(); ++field) {
    if (run.fields(field).shape() == wire::FieldInfo::SPHERE && matches(run.fields(field))) return field;
  }
  return std::nullopt;
}

/// One with levels is preferred to, say, the wind at 10 m.
std::optional<int> standardField(const wire::RunInfo& run, const char* name) {
  const auto aloft =
      firstField(run, [&](const auto& field) { return field.standard_name() == name && field.has_levels(); });
  return aloft ? aloft : firstField(run, [&](const auto& field) { return field.standard_name() == name; });
}

bool canGiveAny(const RunModel& model, int field) { return canGive(model, sliceNear(model, field, {})); }

/// Looks up what the options name, and notes what is not there.
struct Finder {
  const RunModel& model;
  QStringList& unmet;
  QString usualLevel;
  const wire::RunInfo& run = model.recording().run();

  bool allows(bool isWanted, const QString& whyNot) const {
    if (isWanted && !whyNot.isEmpty()) unmet << whyNot;
    return isWanted && whyNot.isEmpty();
  }

  std::optional<int> field(const QString& name) const {
    const std::optional<int> found = findField(run, name);
    if (!found && !name.isEmpty()) unmet << SelectionWords::tr("There is no variable '%1'.").arg(name);
    return found;
  }

  /// With no level of its own, it takes that of the colours where it can.
  std::optional<SliceId> slice(std::optional<int> field, const QString& level) const {
    if (!field) return std::nullopt;
    const Levels levels = levelsOf(run, *field);
    const std::optional<int> own = findLevel(levels, level);
    const SliceId found = own ? SliceId{*field, *own} : sliceNear(model, *field, usualLevel);
    if (!own && !level.isEmpty() && !levels.values.empty()) {
      unmet << SelectionWords::tr("%1 has no level '%2'.").arg(text(run.fields(*field).label()), level);
    } else if (!canGive(model, found)) {
      unmet << SelectionWords::tr("%1 was not recorded.").arg(sliceLabel(run, found));
    } else {
      return found;
    }
    return std::nullopt;
  }
};

}  // namespace

std::optional<int> findField(const wire::RunInfo& run, const QString& name) {
  if (name.isEmpty()) return std::nullopt;
  const std::string wanted = name.toStdString();
  const auto named = firstField(run, [&](const auto& field) { return field.name() == wanted; });
  return named ? named : firstField(run, [&](const auto& field) {
    return field.label() == wanted || field.standard_name() == wanted;
  });
}

QString levelKey(const Levels& levels, int level) {
  if (levels.values.empty()) return {};
  const auto above = level - std::ssize(levels.values);
  return above < 0 ? QString::number(level + 1) : QString::number(levels.pressures[above]) + "hPa";
}

std::optional<int> findLevel(const Levels& levels, const QString& key) {
  const auto letters = std::find_if(key.begin(), key.end(), [](QChar c) { return c.isLetter(); }) - key.begin();
  const double value = key.left(letters).toDouble();
  const QString unit = key.mid(letters);
  if (unit.isEmpty())
    return value >= 1 && value <= std::ssize(levels.values) ? std::optional(static_cast<int>(value) - 1) : std::nullopt;
  const auto among = [&](std::span<const double> list, std::size_t first) -> std::optional<int> {
    const auto nearest = std::ranges::min_element(list, {}, [&](double level) { return std::abs(level - value); });
    if (nearest == list.end() || (unit != "m" && std::abs(*nearest - value) > 1e-5 * std::abs(value)))
      return std::nullopt;
    return first + (nearest - list.begin());
  };
  if (unit == text(levels.unit)) return among(levels.values, 0);
  return unit == "hPa" ? among(levels.pressures, levels.values.size()) : std::nullopt;
}

QString levelLabel(const Levels& levels, int level) {
  const auto above = level - std::ssize(levels.values);
  if (above >= 0) return SelectionWords::tr("%1 hPa").arg(levels.pressures[above]);
  const double value = levels.values[level];
  const QString number = SelectionWords::tr("Level %1").arg(level + 1);
  if (levels.unit.empty())
    return value == std::round(value) ? number : QString("%1 (%2)").arg(number).arg(value, 0, 'g', 4);
  if (levels.unit != "m") return QString::number(value, 'g', 6) + " " + text(levels.unit);
  return std::abs(value) < 1000
             ? SelectionWords::tr("%1, %2 m").arg(number).arg(value, 0, 'f', std::abs(value) < 10 ? 1 : 0)
             : SelectionWords::tr("%1, %2 km").arg(number).arg(value / 1000, 0, 'f', 1);
}

QString sliceLabel(const wire::RunInfo& run, SliceId slice) {
  const Levels levels = levelsOf(run, slice.field);
  QString name = text(run.fields(slice.field).label());
  if (levels.values.empty()) return name;
  const QString level = levelLabel(levels, slice.level);
  return SelectionWords::tr("%1 at %2")
      .arg(name, level.contains(", ") ? level.section(", ", 1) : level.front().toLower() + level.mid(1));
}

QString quantityLabel(double value, const QString& unit, int digits) {
  const QString number = QString::number(value, 'g', digits);
  return unit.isEmpty() || unit == "1" ? number : number + (unit.front().isDigit() ? " × " : " ") + unit;
}

bool canGive(const RunModel& model, SliceId slice) {
  return model.isLive() || model.recording().frames().slices().contains(slice);
}

SliceId sliceNear(const RunModel& model, int field, const QString& levelKey) {
  const SliceId named{field, findLevel(levelsOf(model.recording().run(), field), levelKey).value_or(0)};
  const auto& kept = model.recording().frames().slices();
  const auto first = kept.lower_bound({field, 0});
  return canGive(model, named) || first == kept.end() || first->first.field != field ? named : first->first;
}

std::optional<std::pair<int, int>> windFields(const wire::RunInfo& run) {
  const std::optional<int> east = standardField(run, "eastward_wind");
  const std::optional<int> north = standardField(run, "northward_wind");
  if (!east || !north || run.fields(*east).is_on_corners() != run.fields(*north).is_on_corners()
      || levelsOf(run, *east).slices() != levelsOf(run, *north).slices()) {
    return std::nullopt;
  }
  return std::pair{*east, *north};
}

bool hasVolume(const RunModel& model, int field) {
  const auto count = std::ssize(levelsOf(model.recording().run(), field).values);
  for (int level = 0; level < count; ++level) {
    if (!canGive(model, {field, level})) return false;
  }
  return count > 1;
}

Lacks Lacks::of(const RunModel& model) {
  const wire::RunInfo& run = model.recording().run();
  Lacks lacks;
  if (const auto wind = windFields(run); !wind) {
    lacks.wind = SelectionWords::tr("There is no eastward and northward wind.");
  } else if (!canGiveAny(model, wind->first) || !canGiveAny(model, wind->second)) {
    lacks.wind = SelectionWords::tr("The winds were not recorded.");
  }
  if (const auto ground = standardField(run, "surface_altitude"); !ground) {
    lacks.terrain = SelectionWords::tr("There is no surface altitude.");
  } else if (!canGiveAny(model, *ground)) {
    lacks.terrain = SelectionWords::tr("The terrain was not recorded.");
  }
  lacks.isosurface = SelectionWords::tr("An isosurface needs every level of a variable with several.");
  for (int field = 0; field < run.fields_size() && !lacks.isosurface.isEmpty(); ++field) {
    if (hasVolume(model, field)) lacks.isosurface.clear();
  }
  if (model.recording().furthestStep() == 0)
    lacks.mean = SelectionWords::tr("There is only one time to take a mean of.");
  // A file may give the radius of its mesh as 1, which says nothing of the planet.
  if (run.planet_radius() > 1.5 && std::abs(run.planet_radius() / kEarthRadius - 1) > 0.01)
    lacks.coastlines = SelectionWords::tr("This planet is not the Earth's size, so it has no coastlines.");
  return lacks;
}

Selection Selection::of(const ViewOptions& options, const RunModel& model) {
  const wire::RunInfo& run = model.recording().run();
  const SliceId shown = model.slice();
  Selection chosen;
  if (shown.field >= run.fields_size() || run.fields(shown.field).shape() != wire::FieldInfo::SPHERE) return chosen;
  chosen.colours = shown;
  const QString shownLevel = levelKey(levelsOf(run, shown.field), shown.level);
  const Finder find{model, chosen.unmet, shownLevel.isEmpty() ? options.level : shownLevel};
  const Lacks lacks = Lacks::of(model);
  find.slice(find.field(options.variable).value_or(shown.field), options.level);
  chosen.contours = find.slice(find.field(options.contours), options.contourLevel);
  if (const auto wind = windFields(run); find.allows(options.arrows || options.streamlines, lacks.wind)) {
    chosen.eastward = find.slice(wind->first, options.windLevel);
    if (chosen.eastward)
      chosen.northward = find.slice(wind->second, levelKey(levelsOf(run, wind->first), chosen.eastward->level));
    if (!chosen.northward) chosen.eastward.reset();
  }
  if (find.allows(options.terrain, lacks.terrain))
    chosen.terrain = find.slice(standardField(run, "surface_altitude"), {});
  chosen.isMean = find.allows(options.mean, lacks.mean);
  if (const std::optional<int> field = find.field(options.isosurface)) {
    const QString whyNot =
        chosen.isMean ? SelectionWords::tr("An isosurface is not drawn over a time mean.")
        : hasVolume(model, *field)
            ? QString()
            : SelectionWords::tr("%1 lacks the levels for an isosurface.").arg(text(run.fields(*field).label()));
    if (find.allows(true, whyNot)) chosen.volume = field;
  }
  const QString whyNoWaves = chosen.isMean || chosen.volume
                                 ? SelectionWords::tr("Waves are not filtered in a time mean, or under an isosurface.")
                                 : QString();
  if (find.allows(options.wavesFrom || options.wavesTo, whyNoWaves))
    chosen.waves = {qRound(options.wavesFrom.value_or(0)), qRound(options.wavesTo.value_or(kEveryWave))};
  return chosen;
}

void dropWhatIsLacking(ViewOptions& options, const RunModel& model) {
  const wire::RunInfo& run = model.recording().run();
  const auto keepIfHad = [&](std::optional<int> field, QString& level) {
    if (!field || !run.fields(*field).has_levels()) return;
    const std::optional<int> found = findLevel(profiler::levelsOf(run, *field), level);
    if (!found || !canGive(model, {*field, *found})) level.clear();
  };
  if (!findField(run, options.variable)) options.variable.clear();
  const std::optional<int> contours = findField(run, options.contours);
  if (!contours || !canGive(model, sliceNear(model, *contours, {}))) options.contours.clear();
  if (const auto field = findField(run, options.isosurface); !field || !hasVolume(model, *field))
    options.isosurface.clear();
  keepIfHad(findField(run, options.variable), options.level);
  keepIfHad(contours, options.contourLevel);
  if (const auto wind = windFields(run)) keepIfHad(wind->first, options.windLevel);
  const Lacks lacks = Lacks::of(model);
  if (!lacks.wind.isEmpty()) options.arrows = options.streamlines = false;
  if (!lacks.terrain.isEmpty()) options.terrain = false;
  if (!lacks.mean.isEmpty()) options.mean = false;
}

std::vector<SliceId> Selection::slices() const {
  std::vector<SliceId> all;
  for (const std::optional<SliceId>& slice : {colours, contours, eastward, northward}) {
    if (slice && std::ranges::find(all, *slice) == all.end()) all.push_back(*slice);
  }
  return all;
}

}  // namespace isobar::views
