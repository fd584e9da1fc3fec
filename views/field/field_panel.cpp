#include "views/field/field_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QStackedLayout>

#include "engine/core/error.h"
#include "views/field/colour_bar.h"
#include "views/field/export/map_exports.h"
#include "views/field/globe.h"
#include "views/field/map_controls.h"
#include "views/model/labels.h"
#include "views/style/theme.h"
#include "views/transform/transform_panel.h"

namespace isobar::views {
namespace {

wire::Place placeAt(Vector3 point) {
  wire::Place place;
  place.set_latitude(latitudeOf(point));
  place.set_longitude(longitudeOf(point));
  return place;
}

std::vector<wire::Place> placesFrom(const QString& list) {
  std::vector<wire::Place> places;
  for (const QString& pair : list.split(';', Qt::SkipEmptyParts)) {
    bool isLatitude = false;
    bool isLongitude = false;
    wire::Place& place = places.emplace_back();
    place.set_latitude(pair.section(',', 0, 0).toDouble(&isLatitude));
    place.set_longitude(pair.section(',', 1).toDouble(&isLongitude));
    if (!(isLatitude && isLongitude && std::abs(place.latitude()) <= 90 && std::abs(place.longitude()) <= 360)
        || places.size() > 2)
      throw refusalOf(FieldPanel::tr("The view's place must be LAT,LON or LAT,LON;LAT,LON, not '%1'.").arg(list));
  }
  return places;
}

/// It takes the globe's place, since Qt draws the whole of a window that holds one through OpenGL.
QWidget* noticeOfNoMap() {
  QLabel* notice = plainLabel(Voice::Quiet, openGl().whyUnusable);
  notice->setObjectName("noMap");
  notice->setAlignment(Qt::AlignCenter);
  notice->setMargin(24);
  notice->setWordWrap(true);
  notice->setMinimumSize(240, 200);
  return notice;
}

}  // namespace

/// The page with the map. It owns the options, and keeps the model, the scene and the controls in step with them.
class FieldPanel::Map final : public QWidget {
 public:
  explicit Map(RunModel& model) : model_(model) {
    layOut();
    exports_.setParent(this);
    connect(&model_, &RunModel::changed, this, &Map::follow);
    connect(&feed_, &SceneFeed::changed, this, &Map::showScene);
    connect(&controls_, &MapControls::edited, this, [this] {
      isRestored_ = false;
      dropWhatIsLacking(options_, model_);
      apply();
    });
    connect(&controls_, &MapControls::sectionToolToggled, &globe_, &Globe::setDrawsSections);
    connect(&scrubber_, &QSlider::valueChanged, &model_, &RunModel::pickStep);
    connectGlobe();
    apply();
  }

  ViewState state() const {
    ViewState all = options_.state();
    QStringList places;
    for (const wire::Place& place : model_.places())
      places << QString("%1,%2").arg(place.latitude()).arg(place.longitude());
    if (!places.isEmpty()) all["place"] = places.join(';');
    return all;
  }

  void restore(ViewState state) {
    std::vector<wire::Place> places = placesFrom(state.take("place"));
    options_ = ViewOptions::from(state);
    isRestored_ = true;
    model_.pickPlaces(std::move(places));
    apply();
  }

  bool isSettled() const { return feed_.isSettled() && (globe_.isDrawn() || !globe_.isVisible()); }

 private:
  friend FieldPanel;

  const wire::RunInfo& run() const { return model_.recording().run(); }

  void layOut() {
    describeControl(scrubber_, "scrubber", tr("Time: drag to see any earlier step"));
    describeControl(*moment_, "moment", tr("The true time of the frame on show"));
    moment_->setMinimumWidth(fontMetrics().horizontalAdvance("Day 888, 88:88"));
    moment_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* key = new QWidget;
    key->setAutoFillBackground(true);
    key->setBackgroundRole(QPalette::Base);
    auto* keyRow = new QHBoxLayout(key);
    keyRow->setContentsMargins(0, 0, 4, 0);
    keyRow->setSpacing(0);
    keyRow->addWidget(colourBar_, 1);
    keyRow->addWidget(controls_.coloursButton(), 0, Qt::AlignTop);
    auto* timeRow = new QHBoxLayout;
    timeRow->setContentsMargins(8, 5, 8, 5);
    timeRow->setSpacing(8);
    timeRow->addWidget(&scrubber_, 1);
    timeRow->addWidget(moment_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(&controls_);
    layout->addWidget(openGl().isUsable() ? &globe_ : noticeOfNoMap(), 1);
    layout->addWidget(key);
    layout->addLayout(timeRow);
  }

  void connectGlobe() {
    // Drawing on the CPU takes cores from the model, so it is held to about 20 frames a second.
    connect(&globe_, &Globe::resized, this, [this] {
      if (openGl().isSoftware()) model_.setRedrawInterval(50);
    });
    connect(&globe_, &Globe::moved, this, [this](const Viewpoint& viewpoint) {
      options_.setViewpoint(viewpoint);
      showScene();
    });
    connect(&globe_, &Globe::homeRequested, this, &Map::goHome);
    connect(&globe_, &Globe::hovered, &feed_, &SceneFeed::wantInterpolator);
    connect(&globe_, &Globe::picked, this, [this](const std::vector<Vector3>& points) {
      std::vector<wire::Place> places;
      std::ranges::transform(points, std::back_inserter(places), placeAt);
      model_.pickPlaces(std::move(places));
    });
    connect(&globe_, &Globe::menuRequested, this, &Map::showMenu);
  }

  void goHome() {
    options_.goHome();
    if (options_.isosurface.isEmpty()) options_.tilt = 0;
    showScene();
  }

  void showMenu(std::optional<Vector3> point, QPoint onScreen) {
    auto* menu = new QMenu(this);
    menu->setObjectName("mapMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    const wire::Place place = placeAt(point.value_or(Vector3{}));
    menu->addAction(tr("&Inspect this place"), this, [this, place] { model_.pickPlaces({place}); })
        ->setEnabled(point.has_value());
    QAction* refine =
        menu->addAction(tr("&Refine the mesh here"), this, [this, place] { emit model_.refinementRequested(place); });
    const bool canRefine = run().settings().contains("refine") || (model_.isLive() && run().workload() == "olam");
    refine->setObjectName("refineHere");
    refine->setEnabled(point && canRefine);
    refine->setToolTip(canRefine ? tr("Run again, with finer cells around this place")
                                 : tr("Only the model's own mesh can be refined."));
    menu->addAction(tr("&Clear the marks"), this, [this] { model_.pickPlaces({}); })
        ->setEnabled(!model_.places().empty());
    menu->addAction(tr("Back to the &first view"), this, &Map::goHome);
    menu->addSeparator();
    menu->addActions(exports_.actions());
    menu->popup(onScreen);
  }

  void follow(int changes) {
    const wire::Status::State state = model_.recording().status().state();
    const bool isNewState = std::exchange(state_, state) != state;
    if (changes & RunModel::Run) {
      // What was restored was meant for this run. Otherwise the model has kept the variable if it could.
      if (!std::exchange(isRestored_, false)) {
        adoptSlice();
        dropWhatIsLacking(options_, model_);
      }
      apply();
    } else if (model_.slice() != watched_) {
      adoptSlice();
      apply();
    } else if (changes & (RunModel::Frames | RunModel::Places) || isNewState) {
      feed_.update();
    }
    if (changes & RunModel::Selection) controls_.showOptions();
    if (changes & RunModel::Status) showTime();
  }

  void adoptSlice() {
    const profiler::SliceId slice = model_.slice();
    if (slice.field >= run().fields_size()) return;
    if (findField(run(), options_.variable).value_or(0) != slice.field) options_.low = options_.high = std::nullopt;
    options_.variable = text(run().fields(slice.field).name());
    if (run().fields(slice.field).has_levels())
      options_.level = levelKey(profiler::levelsOf(run(), slice.field), slice.level);
  }

  void apply() {
    const int field = findField(run(), options_.variable).value_or(model_.slice().field);
    if (field < run().fields_size() && run().fields(field).shape() == wire::FieldInfo::SPHERE) {
      const profiler::SliceId slice = sliceNear(model_, field, options_.level);
      if (canGive(model_, slice)) model_.watch(slice);
    }
    watched_ = model_.slice();
    feed_.update();
    controls_.showOptions();
  }

  void showScene() {
    const Scene& scene = feed_.scene();
    if (scene.mesh) {
      // A viewpoint is kept from run to run, unless the new mesh lies elsewhere.
      if (region_ && *region_ != feed_.region() && !isRestored_) options_.goHome();
      region_ = feed_.region();
    }
    globe_.show(scene, options_.viewpoint(feed_.region()));
    colourBar_->setKey(scene.colours ? std::optional(scene.key) : std::nullopt);
    controls_.showScene();
    exports_.enableActions();
    showTime();
  }

  void showTime() {
    const profiler::Recording& recording = model_.recording();
    const auto asInt = [](std::int64_t step) { return static_cast<int>(std::min<std::int64_t>(step, INT_MAX)); };
    const QSignalBlocker quiet(scrubber_);
    scrubber_.setEnabled(recording.furthestStep() > 0 && !feed_.scene().isMean);
    if (!scrubber_.isSliderDown()) {
      const std::int64_t usual = model_.isLive() && !profiler::isReadFromFiles(run()) ? model_.plannedSteps() : 0;
      scrubber_.setRange(0, asInt(std::max(recording.furthestStep(), usual)));
      scrubber_.setPageStep(std::max(1, scrubber_.maximum() / 20));
      scrubber_.setValue(asInt(model_.shownStep()));
    }
    moment_->setText(feed_.scene().moment);
  }

  RunModel& model_;
  ViewOptions options_;
  SceneFeed feed_{model_, options_};
  Globe globe_;
  MapExports exports_{model_, feed_, globe_};
  MapControls controls_{model_, feed_, options_, exports_.actions()};
  ColourBar* colourBar_ = new ColourBar;
  QSlider scrubber_{Qt::Horizontal};
  QLabel* moment_ = plainLabel();
  profiler::SliceId watched_;
  std::optional<std::optional<Region>> region_;  ///< Of the last mesh, if there has been one.
  wire::Status::State state_ = wire::Status::PAUSED;
  bool isRestored_ = false;  ///< The options came from a state, and no run or edit has followed.
};

FieldPanel::FieldPanel(RunModel& model) : map_(std::make_unique<Map>(model)), curves_(new TransformPanel(model)) {
  auto* pages = new QStackedLayout(this);
  pages->addWidget(map_.get());
  pages->addWidget(curves_);
  connect(&model, &RunModel::changed, pages, [pages, &model](int changes) {
    if (!(changes & RunModel::Run) || !model.recording().hasRun()) return;
    const auto& fields = model.recording().run().fields();
    pages->setCurrentIndex(std::ranges::count(fields, wire::FieldInfo::SPHERE, &wire::FieldInfo::shape) == 0 ? 1 : 0);
  });
  connect(&map_->exports_, &MapExports::exported, this, &FieldPanel::exported);
  connect(&map_->exports_, &MapExports::failed, this, &FieldPanel::failed);
  connect(&map_->feed_, &SceneFeed::failed, this, &FieldPanel::failed);
}

FieldPanel::~FieldPanel() = default;

QList<QAction*> FieldPanel::exportActions() const { return map_->exports_.actions(); }
SideJob& FieldPanel::survey() { return curves_->survey(); }
SideJob& FieldPanel::link() { return curves_->link(); }

QMap<QString, QString> FieldPanel::viewState() const {
  ViewState state = map_->state();
  if (!curves_->page().isEmpty()) state["page"] = curves_->page();
  return state;
}

void FieldPanel::restoreViewState(const QMap<QString, QString>& state) {
  ViewState ofMap = state;
  const QString page = ofMap.take("page");
  if (!page.isEmpty() && !TransformPanel::pageNames().contains(page))
    throw refusalOf(
        tr("The view's page must be one of %1, not '%2'.").arg(TransformPanel::pageNames().join(", "), page));
  map_->restore(ofMap);
  curves_->showPage(page);
}

bool FieldPanel::isSettled() const { return map_->isSettled(); }
QStringList FieldPanel::unmetRequests() const { return map_->feed_.unmet(); }

}  // namespace isobar::views
