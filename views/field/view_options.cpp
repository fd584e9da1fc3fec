#include "views/field/view_options.h"

#include <QRegularExpression>
#include <QStringList>

#include "engine/core/error.h"
#include "engine/core/spelling.h"

namespace isobar::views {
namespace {

/// One option as text. `read` returns false for text that is not what is `wanted`.
struct Key {
  QString name;
  QString wanted;
  std::function<bool(const QString&)> read;
  std::function<QString()> write;
};

QString numberText(double value) { return QString::number(value, 'g', 8); }

Key variableKey(const char* name, QString& option) {
  return {name, {}, [&](const QString& text) { return option = text, true; }, [&] { return option; }};
}

Key levelKey(const char* name, QString& option) {
  static const QRegularExpression kLevel(R"(^([1-9]\d{0,5}|-?\d+\.?\d* ?[A-Za-z]+)?$)");
  return {name, "a level's number from 1, or a value such as 500hPa",
          [&](const QString& text) { return option = text, kLevel.match(text).hasMatch(); }, [&] { return option; }};
}

Key flagKey(const char* name, bool& option) {
  return {name, "on or off",
          [&](const QString& text) {
            option = QStringList{"on", "true", "yes", "1"}.contains(text);
            return option || QStringList{"off", "false", "no", "0"}.contains(text);
          },
          [&] { return option ? "on" : "off"; }};
}

template <class Number>
Key numberKey(const char* name, Number& option, double least = -1e30, double most = 1e30) {
  return {name, QString("a number from %1 to %2").arg(least).arg(most),
          [&option, least, most](const QString& text) {
            bool isNumber = false;
            const double value = text.toDouble(&isNumber);
            option = value;
            return isNumber && value >= least && value <= most;
          },
          [&] {
            const std::optional<double> value = option;
            return value ? numberText(*value) : QString();
          }};
}

template <class Enum, class Option>
Key choiceKey(const char* name, Option& option, const QStringList& words) {
  return {name, "one of " + words.join(", "),
          [&option, words](const QString& text) {
            option = static_cast<Enum>(words.indexOf(text));
            return words.contains(text);
          },
          [&option, words] {
            const std::optional<Enum> value = option;
            return value ? words[static_cast<int>(*value)] : QString();
          }};
}

std::vector<Key> keysOf(ViewOptions& options) {
  return {variableKey("variable", options.variable),
          levelKey("level", options.level),
          choiceKey<CellStyle>("cells", options.cells, {"auto", "smooth", "flat"}),
          choiceKey<Palette>("palette", options.palette, {"rising", "diverging", "blues", "greys"}),
          numberKey("low", options.low),
          numberKey("high", options.high),
          choiceKey<MapKind>("projection", options.projection, {"globe", "flat", "north", "south"}),
          numberKey("latitude", options.latitude, -90, 90),
          numberKey("longitude", options.longitude, -360, 360),
          numberKey("zoom", options.zoom, Viewpoint::kLeastZoom, Viewpoint::kMostZoom),
          numberKey("meridian", options.meridian, -360, 360),
          numberKey("tilt", options.tilt, 0, Viewpoint::kMostTilt),
          variableKey("contours", options.contours),
          levelKey("contour-level", options.contourLevel),
          numberKey("contour-interval", options.contourInterval, 1e-30),
          flagKey("arrows", options.arrows),
          flagKey("streamlines", options.streamlines),
          levelKey("wind-level", options.windLevel),
          flagKey("edges", options.edges),
          flagKey("terrain", options.terrain),
          flagKey("coastlines", options.coastlines),
          flagKey("graticule", options.graticule),
          variableKey("isosurface", options.isosurface),
          numberKey("iso-value", options.isoValue),
          numberKey("exaggeration", options.exaggeration, 0.01, 10000),
          flagKey("mean", options.mean),
          numberKey("mean-skip", options.meanSkip, 0, 99),
          numberKey("waves-from", options.wavesFrom, 0, 10000),
          numberKey("waves-to", options.wavesTo, 0, 10000)};
}

}  // namespace

ViewOptions ViewOptions::from(const ViewState& state) {
  const auto refuse = [](const QString& sentence) { throw engine::InputError(sentence.toStdString()); };
  ViewOptions options;
  const std::vector<Key> keys = keysOf(options);
  for (auto entry = state.begin(); entry != state.end(); ++entry) {
    const auto key = std::ranges::find(keys, entry.key(), &Key::name);
    if (key == keys.end()) {
      QStringList names;
      for (const Key& known : keys) names << known.name;
      names << "page"
            << "place";
      std::vector<std::string> known;
      for (const QString& name : names) known.push_back(name.toStdString());
      const QString hint = QString::fromStdString(engine::suggestion(entry.key().toStdString(), known));
      refuse(QString("The view has no setting '%1'%2.")
                 .arg(entry.key(), hint.isEmpty() ? "; it has " + names.join(", ") : hint));
    }
    if (!key->read(entry.value()))
      refuse(QString("The view's %1 must be %2, not '%3'.").arg(key->name, key->wanted, entry.value()));
  }
  if (options.low && options.high && *options.low >= *options.high) refuse("The view's low must be below its high.");
  return options;
}

ViewState ViewOptions::state() const {
  ViewOptions defaults;
  ViewOptions own = *this;
  const std::vector<Key> usual = keysOf(defaults);
  const std::vector<Key> keys = keysOf(own);
  ViewState state;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (keys[index].write() != usual[index].write()) state[keys[index].name] = keys[index].write();
  }
  return state;
}

Viewpoint ViewOptions::viewpoint(const std::optional<Region>& region) const {
  const Viewpoint home = homeOf(projection, region);
  return {projection, latitude.value_or(home.latitude), longitude.value_or(home.longitude), zoom.value_or(home.zoom),
          tilt,       meridian.value_or(home.meridian)};
}

void ViewOptions::setViewpoint(const Viewpoint& viewpoint) {
  // Kept to the digits that are written, so that a saved view comes back exactly.
  const auto rounded = [](double value) { return numberText(value).toDouble(); };
  latitude = rounded(viewpoint.latitude);
  longitude = rounded(viewpoint.longitude);
  zoom = rounded(viewpoint.zoom);
  tilt = rounded(viewpoint.tilt);
  meridian = viewpoint.isPolar() ? std::optional(rounded(viewpoint.meridian)) : std::nullopt;
}

}  // namespace isobar::views
