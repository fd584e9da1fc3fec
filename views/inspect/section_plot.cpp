// A field against height and distance, or height and latitude. One without levels is a curve.

#include "engine/mesh/vector3.h"
#include "views/inspect/plot_axes.h"
#include "views/inspect/query_plot.h"
#include "views/inspect/section_grid.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr const char* kGroundAsker = "sectionGround";
constexpr QColor kGroundColour(0x6b, 0x66, 0x60);

/// Draws the filled contours at the resolution of whatever it is painted on, the ground over them, and their key.
class Contours final : public QCPLayerable {
 public:
  Contours(QCustomPlot* plot, const QCPAxisRect& key) : QCPLayerable(plot, "main"), key_(key) {}

  SectionGrid grid;
  ColourScale scale;
  QRectF extent;     // In the axes' coordinates.
  QPolygonF ground;  // Likewise.

 private:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

  void draw(QCPPainter* painter) override {
    painter->setPen(Qt::NoPen);
    const QCPAxis& values = *key_.axis(QCPAxis::atRight);
    for (int band = 0; band < scale.bands; ++band) {
      painter->fillRect(QRectF(QPointF(key_.left(), values.coordToPixel(scale.high)),
                               QPointF(key_.right() + 1, values.coordToPixel(scale.boundary(band)))),
                        scale.colourOfBand(band));
    }
    const QCPAxis& across = *mParentPlot->xAxis;
    const QCPAxis& up = *mParentPlot->yAxis;
    const auto pixelOf = [&](QPointF point) {
      return QPointF(across.coordToPixel(point.x()), up.coordToPixel(point.y()));
    };
    const auto pointOf = [&](QPointF pixel) {
      return QPointF(across.pixelToCoord(pixel.x()), up.pixelToCoord(pixel.y()));
    };
    const QRectF area = QRectF(pixelOf(extent.topLeft()), pixelOf(extent.bottomRight())).normalized()
                        & QRectF(across.axisRect()->rect());
    if (area.isEmpty()) return;
    const double wanted = painter->modes().testFlag(QCPPainter::pmVectorized) ? 3 : painter->deviceTransform().m11();
    const double sharpness = std::min(wanted, 3000 / std::max(area.width(), area.height()));
    const QSize size = (area.size() * sharpness).toSize().expandedTo({1, 1});
    painter->setRenderHint(QPainter::SmoothPixmapTransform, sharpness < wanted);
    painter->fillRect(area, ground.isEmpty() ? kNoDataColour : kGroundColour);
    painter->drawImage(area, grid.paint(pointOf(area.topLeft()), pointOf(area.bottomRight()), size, scale));

    QPolygonF outline;
    for (const QPointF point : ground) {
      const QPointF pixel = pixelOf(point);
      outline << QPointF(std::clamp(pixel.x(), area.left(), area.right()),
                         std::clamp(pixel.y(), area.top(), area.bottom()));
    }
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setBrush(kGroundColour);
    painter->drawPolygon(outline);
  }

  const QCPAxisRect& key_;
};

class SectionPlot final : public QueryPlot {
 public:
  SectionPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind)
      : QueryPlot(model, mean, kind == wire::Query::SECTION ? "sectionPlot" : "zonalMeanPlot", kind),
        isZonal_(kind == wire::Query::ZONAL_MEAN),
        key_(new QCPAxisRect(this, false)),
        contours_(new Contours(this, *key_)),
        marker_(new QCPItemStraightLine(this)) {
    addGraph();
    auto* row = new QCPLayoutGrid;
    QCPAxisRect* main = axisRect();
    plotLayout()->take(main);
    plotLayout()->addElement(1, 0, row);
    row->addElement(0, 0, main);
    row->addElement(0, 1, key_);
    row->setColumnSpacing(0);
    auto* margins = new QCPMarginGroup(this);
    for (QCPAxisRect* rect : {main, key_}) rect->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    key_->addAxis(QCPAxis::atRight)->setLayer("axes");
    key_->axis(QCPAxis::atRight)->grid()->setVisible(false);
    key_->setMinimumMargins({});
    key_->setRangeDrag({});
    key_->setRangeZoom({});
    applyPalette();
    connect(&model, &RunModel::answered, this, [this](const wire::Answer& ground) {
      if (isZonal_ || ground.query().asker() != kGroundAsker) return;
      ground_.assign(ground.values().begin(), ground.values().end());
      awaitsGround_ = false;
      if (QueryPlot::isSettled()) refresh();
    });
  }

  bool isSettled() const override { return QueryPlot::isSettled() && !awaitsGround_; }

 private:
  void asked(const wire::Query& query) override {
    if (isZonal_) return;
    const auto terrain = std::ranges::find_if(run().fields(), [](const wire::FieldInfo& field) {
      return field.standard_name() == "surface_altitude" && !field.has_levels() && field.unit() == "m";
    });
    awaitsGround_ = terrain != run().fields().end() && query.kind() != wire::Query::NONE;
    ground_.clear();
    wire::Query under;
    under.set_asker(kGroundAsker);
    if (awaitsGround_) {
      under.set_kind(wire::Query::SECTION);
      under.mutable_slice()->set_field(static_cast<int>(terrain - run().fields().begin()));
      *under.mutable_places() = query.places();
    }
    model_.ask(under);
  }

  bool isInKilometres() const { return !isZonal_ && run().planet_radius() > 0; }

  /// Returns its extent.
  std::pair<double, double> layOutColumns() {
    std::vector<double>& columns = contours_->grid.columns;
    columns.assign(answer().x().begin(), answer().x().end());
    for (double& x : columns) x *= isInKilometres() ? engine::kDegree * run().planet_radius() / 1000 : 1;
    const double margin = isZonal_ && columns.size() > 1 ? (columns[1] - columns[0]) / 2 : 0;
    xAxis->setLabel(isZonal_           ? tr("Latitude (degrees north)")
                    : isInKilometres() ? tr("Distance (km)")
                                       : tr("Distance (degrees of arc)"));
    fit(*xAxis, columns.front() - margin, columns.back() + margin);
    if (isZonal_) {
      auto degrees = QSharedPointer<QCPAxisTickerFixed>::create();
      degrees->setTickStep(30);
      xAxis->setTicker(xAxis->range().size() > 100 ? degrees : QSharedPointer<QCPAxisTicker>::create());
    }
    return {columns.front() - margin, columns.back() + margin};
  }

  void plotContours(double left, double right) {
    SectionGrid& grid = contours_->grid;
    const auto [low, high] = levels_.extent();
    contours_->extent = QRectF(QPointF(left, low), QPointF(right, high));
    contours_->scale = ColourScale::covering(field(), showLevels(levels_));
    key_->axis(QCPAxis::atRight)->setRange(contours_->scale.low, contours_->scale.high);
    key_->axis(QCPAxis::atRight)->setLabel(text(field().unit()));
    if (levels_.perMetre() == 0 || ground_.size() != grid.columns.size()
        || !std::ranges::all_of(ground_, [](float height) { return std::isfinite(height); })) {
      return;
    }
    // The colours go on down to the true ground, which hides the steps of the levels.
    grid.leastPart = 0;
    contours_->ground << QPointF(right, low) << QPointF(left, low);
    const std::size_t width = ground_.size();
    for (std::size_t i = 0; i < width; ++i) {
      const double height = ground_[i] * levels_.perMetre();
      contours_->ground << QPointF(grid.columns[i], height);
      for (std::size_t level = grid.rows.size() - 1; level-- > 0;) {
        float& value = grid.values[level * width + i];
        const bool isAtGround = 2 * grid.rows[level] - grid.rows[level + 1] < height;
        if (isAtGround && std::isnan(value)) value = grid.values[(level + 1) * width + i];
      }
    }
  }

  QString plotAnswer() override {
    levels_ = VerticalAxis(run(), fieldIndex());
    const bool isCurve = levels_.positions().size() < 2;
    SectionGrid& grid = contours_->grid = {.rows = isCurve ? std::vector{0.0} : levels_.positions(),
                                           .values = {answer().values().begin(), answer().values().end()}};
    const auto [left, right] = layOutColumns();
    contours_->ground.clear();
    contours_->setVisible(!isCurve);
    key_->axis(QCPAxis::atRight)->setVisible(!isCurve);
    key_->setMinimumSize(isCurve ? 1 : 12, 0);
    key_->setMaximumSize(isCurve ? 1 : 12, QWIDGETSIZE_MAX);
    graph()->data()->clear();
    if (isCurve) {
      for (std::size_t i = 0; i < grid.columns.size(); ++i) graph()->addData(grid.columns[i], grid.values[i]);
      dressCurve(*graph());
      yAxis->setLabel(text(field().unit()));
      yAxis->setRangeReversed(false);
      fit(*yAxis, extremes().least, extremes().most, 0.05);
    } else {
      plotContours(left, right);
    }
    placeMarker(*marker_, Qt::Horizontal, isCurve ? NAN : levels_.positionOf(model_.slice().level));
    return isZonal_ ? tr("%1, zonal mean").arg(text(field().label()))
                    : tr("%1, %2 to %3").arg(text(field().label()), placeLabel(0), placeLabel(1));
  }

  QString valueAt(QPointF pixel) const override {
    const QPointF point(xAxis->pixelToCoord(pixel.x()), yAxis->pixelToCoord(pixel.y()));
    const bool isCurve = !contours_->visible();
    if (!xAxis->axisRect()->rect().contains(pixel.toPoint()) || !(isCurve || contours_->extent.contains(point)))
      return {};
    const QString value = contours_->ground.containsPoint(point, Qt::OddEvenFill)
                              ? tr("Under the ground")
                              : valueLabel(contours_->grid.at(point.x(), point.y()), field().unit());
    const QString along = isZonal_
                              ? QString::number(std::abs(point.x()), 'f', 1) + (point.x() < 0 ? "° S" : "° N")
                              : (isInKilometres() ? tr("%1 km along") : tr("%1° along")).arg(numberLabel(point.x()));
    return value + "\n" + (isCurve ? along : along + ", " + levels_.describe(point.y()));
  }

  bool isZonal_;
  QCPAxisRect* key_;
  Contours* contours_;
  QCPItemStraightLine* marker_;
  VerticalAxis levels_;
  std::vector<float> ground_;  // Metres, under each column.
  bool awaitsGround_ = false;
};

}  // namespace

QueryPlot* makeSectionPlot(RunModel& model, const MeanRange& mean, wire::Query::Kind kind) {
  return new SectionPlot(model, mean, kind);
}

}  // namespace isobar::views
