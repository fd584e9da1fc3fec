#include "views/field/annotations.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPainterPath>
#include <QPixmapCache>

#include "profiler/inspect/interpolator.h"
#include "views/field/selection.h"

namespace isobar::views {
namespace {

struct AnnotationWords {
  Q_DECLARE_TR_FUNCTIONS(annotations)
};

constexpr double kInset = 6;

QPointF pointOf(Pixel pixel) { return {pixel.x, pixel.y}; }

QString angleLabel(double degrees, bool isLatitude, std::optional<int> decimals = std::nullopt) {
  degrees = std::remainder(degrees, 360);
  const double size = std::abs(degrees);
  const QString number = decimals ? QString::number(size, 'f', *decimals) : QString::number(size, 'g', 6);
  if (size < 1e-9 || size > 180 - 1e-9) return (decimals || size > 1 ? number : "0") + "°";
  return number + "°" + (isLatitude ? degrees > 0 ? "N" : "S" : degrees > 0 ? "E" : "W");
}

/// Paints short labels with a pale halo, so that they read on any colour, and leaves out those that would collide.
class Labeller {
 public:
  Labeller(QPainter& painter, QRectF view) : painter_(painter), view_(view), font_(painter.font()) {
    font_.setPixelSize(std::max(9, qRound(0.8 * QFontInfo(font_).pixelSize())));
  }

  void reserve(QRectF area) { taken_.push_back(area); }

  void paint(const QString& label, QPointF at, double degrees, QColor ink, double haloOpacity) {
    const QPixmap image = imageOf(label, ink, haloOpacity);
    QRectF box({}, image.deviceIndependentSize());
    box.moveCenter({});
    QRectF area = QTransform().rotate(degrees).mapRect(box).translated(at);
    area.moveTo(std::max(view_.left(), std::min(area.left(), view_.right() - area.width())),
                std::max(view_.top(), std::min(area.top(), view_.bottom() - area.height())));
    if (std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(area); })) return;
    reserve(area);
    painter_.save();
    painter_.translate(degrees == 0 ? area.topLeft().toPoint() - box.topLeft() : area.center());
    painter_.rotate(degrees);
    painter_.drawPixmap(box.topLeft(), image);
    painter_.restore();
  }

 private:
  /// Stroking an outline is slow, and the same labels return in each frame.
  QPixmap imageOf(const QString& label, QColor ink, double haloOpacity) const {
    const double density = std::max(1.0, painter_.deviceTransform().m11());  // Qt paints no pixmap smaller.
    const QString key =
        QString("map label %1 %2 %3 ").arg(density).arg(haloOpacity).arg(font_.pixelSize()) + ink.name() + label;
    QPixmap image;
    if (QPixmapCache::find(key, &image)) return image;
    const QFontMetricsF metrics(font_);
    QPainterPath glyphs;
    glyphs.addText(3, 3 + std::round(metrics.capHeight()), font_, label);
    image = QPixmap((QSizeF(metrics.horizontalAdvance(label) + 6, metrics.capHeight() + 6) * density).toSize());
    image.setDevicePixelRatio(density);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(glyphs,
                       QPen(QColor::fromRgbF(1, 1, 1, haloOpacity), 3.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.fillPath(glyphs, ink);
    painter.end();
    QPixmapCache::insert(key, image);
    return image;
  }

  QPainter& painter_;
  QRectF view_;
  QFont font_;
  std::vector<QRectF> taken_;
};

void paintRoute(QPainter& painter, const Projection& projection, Vector3 from, Vector3 to) {
  constexpr int kPieces = 256;
  QPainterPath route;
  std::optional<Pixel> last;
  const double arc = angleBetween(from, to) * engine::kDegree;
  for (int piece = 0; piece <= kPieces && std::sin(arc) > 1e-9; ++piece) {
    const double along = arc * piece / kPieces;
    const std::optional<Pixel> at = projection.pixelOf(normalized(std::sin(arc - along) * from + std::sin(along) * to));
    const bool joins = at && last && (*at - *last).length() < 2 * projection.scale();  // Not across the map's cut.
    if (at) joins ? route.lineTo(pointOf(*at)) : route.moveTo(pointOf(*at));
    last = at;
  }
  painter.strokePath(route, QPen(Qt::white, 4));
  painter.strokePath(route, QPen(kMapInk, 1.8));
}

void paintPlaces(QPainter& painter, const Sheet& sheet, Labeller& labeller) {
  const std::vector<Vector3>& places = sheet.scene.places;
  if (places.size() == 2) paintRoute(painter, sheet.projection, places[0], places[1]);
  for (std::size_t index = 0; index < places.size(); ++index) {
    const std::optional<Pixel> at = sheet.projection.pixelOf(places[index]);
    if (!at) continue;
    const double radius = places.size() == 1 ? 4.5 : 8.5;
    const QRectF disc(at->x - radius, at->y - radius, 2 * radius, 2 * radius);
    painter.setPen(QPen(Qt::white, 1.6));
    painter.setBrush(kMapInk);
    painter.drawEllipse(disc);
    if (places.size() > 1) painter.drawText(disc, Qt::AlignCenter, index == 0 ? "A" : "B");
    labeller.reserve(disc);
  }
}

QRectF paintReferenceArrow(QPainter& painter, QRectF view, const Scene& scene, const QPalette& palette) {
  const int spaces = qCeil((kReferenceArrowPixels + 6) / QFontMetricsF(painter.font()).horizontalAdvance(' '));
  const QString speed = quantityLabel(scene.referenceSpeed, scene.eastward.unit);
  const QRectF plate = paintPlate(painter, view, Qt::AlignRight | Qt::AlignBottom, {QString(spaces, ' ') + speed},
                                  palette.color(QPalette::Text), palette);
  Lines arrow;
  addArrow(arrow, {plate.left() + kInset + kReferenceArrowPixels / 2, plate.center().y()}, {kReferenceArrowPixels, 0});
  painter.setPen(QPen(palette.color(QPalette::Text), 1.2));
  for (const auto& [from, to] : arrow.segments)
    painter.drawLine(QLineF(arrow.points[from][0], arrow.points[from][1], arrow.points[to][0], arrow.points[to][1]));
  return plate;
}

}  // namespace

QRectF paintPlate(QPainter& painter, QRectF view, Qt::Alignment corner, const QStringList& lines, QColor ink,
                  const QPalette& palette) {
  if (lines.isEmpty()) return {};
  const QRectF room = view.adjusted(2 * kInset, kInset + 2, -2 * kInset, -kInset - 2);
  const int flags = static_cast<int>(corner) | Qt::TextWordWrap;
  painter.setPen(ink);  // With no pen, text has no bounds.
  const QRectF plate = painter.boundingRect(room, flags, lines.join('\n')).adjusted(-kInset, -2, kInset, 2);
  QColor back = palette.color(QPalette::Base);
  back.setAlphaF(0.85F);
  painter.setPen(Qt::NoPen);
  painter.setBrush(back);
  painter.drawRoundedRect(plate, 3, 3);
  painter.setPen(ink);
  painter.drawText(room, flags, lines.join('\n'));
  return plate;
}

void paintAnnotations(QPainter& painter, const Sheet& sheet, const QPalette& palette) {
  const Scene& scene = sheet.scene;
  const QRectF view(0, 0, sheet.projection.width(), sheet.projection.height());
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  Labeller labeller(painter, view);
  paintPlaces(painter, sheet, labeller);
  const Qt::Alignment topLeft = Qt::AlignLeft | Qt::AlignTop;
  const QRectF legend = paintPlate(painter, view, topLeft, scene.legend, palette.color(QPalette::Text), palette);
  labeller.reserve(legend);
  labeller.reserve(paintPlate(painter, view.adjusted(0, legend.height(), 0, 0), topLeft, scene.warnings,
                              palette.color(QPalette::LinkVisited), palette));
  if (scene.hasArrows) labeller.reserve(paintReferenceArrow(painter, view, scene, palette));
  // Labels would float over an isosurface that hides their lines.
  if (scene.isosurface) return;
  for (const ContourLabel& label : sheet.contourLabels)
    labeller.paint(QString::number(label.value, 'g', 7), pointOf(label.at), label.degrees, kMapInk, 0.9);
  for (const Graticule::Label& label : sheet.angleLabels) {
    // Where there is room below the flat map, its longitudes go there.
    const Pixel below = label.at + Pixel{0, 9};
    const bool isBelow = sheet.projection.viewpoint().kind == MapKind::Flat && !label.isLatitude
                         && below.y + 6 < view.height() && !sheet.projection.pointAt(below);
    labeller.paint(angleLabel(label.degrees, label.isLatitude), pointOf(isBelow ? below : label.at), 0,
                   isBelow ? palette.color(QPalette::PlaceholderText) : kMapInk, isBelow ? 0 : 0.5);
  }
}

QStringList readoutAt(const Sheet& sheet, Vector3 point) {
  const Scene& scene = sheet.scene;
  const int decimals = std::clamp(qCeil(std::log10(sheet.projection.pixelsPerDegree())), 1, 4);
  QStringList lines{angleLabel(latitudeOf(point), true, decimals) + " "
                    + angleLabel(longitudeOf(point), false, decimals)};
  const std::optional<std::uint32_t> cell = scene.interpolator ? scene.interpolator->cellAt(point) : std::nullopt;
  if (!cell || !scene.colours) return lines;
  lines.front() += AnnotationWords::tr(", cell %1").arg(*cell);
  const auto valueOf = [&](const Layer& layer) {
    if (scene.isFlat && !layer.isOnCorners) return layer.values[*cell];
    return profiler::weightedMean(scene.interpolator->stencilAt(point, layer.isOnCorners), 0.5,
                                  [&](std::uint32_t item) { return layer.values[item]; });
  };
  const auto withUnit = [](double value, const Layer& layer, int digits) {
    return std::isfinite(value) ? quantityLabel(value, layer.unit, digits) : AnnotationWords::tr("no data");
  };
  const auto digitsOf = [](double value) { return std::abs(value) < 1e5 ? 5 : 7; };
  const double value = valueOf(scene.colours);
  lines.front() = withUnit(value, scene.colours, digitsOf(value)) + AnnotationWords::tr(" at ") + lines.front();
  QStringList others;
  if (const double level = scene.contours ? valueOf(scene.contours) : 0; scene.contours)
    others << AnnotationWords::tr("contours: %1").arg(withUnit(level, scene.contours, digitsOf(level)));
  if (scene.eastward) {
    const double speed = std::hypot(valueOf(scene.eastward), valueOf(scene.northward));
    others << AnnotationWords::tr("wind: %1").arg(withUnit(speed, scene.eastward, 3));
  }
  if (scene.terrain)
    others << AnnotationWords::tr("ground: %1").arg(withUnit(valueOf(scene.terrain), scene.terrain, 4));
  if (!others.isEmpty()) lines << others.join(", ");
  return lines;
}

}  // namespace isobar::views
