#include "views/field/scene_feed.h"

#include "views/model/labels.h"

namespace isobar::views {
namespace {

using profiler::SliceId;

/// Below this, cells are so large that smoothing would draw more than the data say.
constexpr std::uint32_t kFewestSmoothCells = 500;

}  // namespace

SceneFeed::SceneFeed(RunModel& model, const ViewOptions& options)
    : model_(model), options_(options), means_(model), filter_(model), background_([this](const QString& sentence) {
        hasFailed_ = true;
        emit failed(sentence);
      }) {
  connect(&model, &RunModel::answered, this, [this](const wire::Answer& answer) {
    if (means_.take(answer) || filter_.take(answer) || (isosurface_ && isosurface_->take(answer))) update();
  });
}

void SceneFeed::wantInterpolator() {
  if (!std::exchange(wantsInterpolator_, true)) update();
}

bool SceneFeed::isSettled() const {
  if (scene_.mesh != model_.recording().mesh() || (model_.hasPick() && wantedStep_ != model_.shownStep())) return false;
  return hasFailed_ || (!isWaiting_ && !(parts_ && parts_->isBusy()));
}

void SceneFeed::beginMesh() {
  const std::shared_ptr<const wire::Mesh>& mesh = model_.recording().mesh();
  parts_ = mesh ? std::make_shared<MeshParts>(mesh, background_, [this] { update(); }) : nullptr;
  means_.want({}, 0);
  filter_.want({}, std::nullopt);
  isosurface_.reset();
  shown_.reset();
  terrain_.clear();
  scales_.clear();
  intervals_.clear();
  hasFailed_ = wantsInterpolator_ = false;
}

void SceneFeed::update() {
  const profiler::Recording& recording = model_.recording();
  if (recording.mesh() != scene_.mesh) beginMesh();
  const Selection chosen = Selection::of(options_, model_);
  scene_ = {.mesh = recording.mesh(),
            .hasCoastlines = options_.coastlines && Lacks::of(model_).coastlines.isEmpty(),
            .hasGraticule = options_.graticule};
  unmet_ = chosen.unmet;
  wantedStep_ = model_.shownStep();
  isWaiting_ = chosen.colours && !parts_ && mayYetCome();
  if (parts_ && chosen.colours) {
    request(chosen);
    if (auto found = chosen.isMean   ? findMean(chosen)
                     : chosen.volume ? findWithIsosurface(chosen)
                     : chosen.waves  ? findFiltered(chosen)
                                     : findFrames(chosen))
      shown_ = std::move(found);
    scene_.tables = parts_->tables();
    if (shown_) addColours();
    if (scene_.colours && chosen.contours) addContours();
    if (scene_.colours && chosen.eastward) addWind();
    if (scene_.colours && chosen.volume && shown_->isosurface) addIsosurface();
    if (chosen.terrain) addTerrain(*chosen.terrain);
    if (options_.edges) scene_.edges = parts_->edges();
    if (wantsInterpolator_ || chosen.contours || chosen.eastward) scene_.interpolator = parts_->interpolator();
    if (parts_->isBusy() && !scene_.colours.surface) scene_.warnings << tr("Preparing the mesh…");
  }
  for (const wire::Place& place : model_.places())
    scene_.places.push_back(engine::pointAt(place.latitude(), place.longitude()));
  unmet_.removeDuplicates();
  scene_.warnings << unmet_;
  emit changed();
}

// ---- Asking, and finding what has come

void SceneFeed::request(const Selection& chosen) {
  std::vector<SliceId> others = chosen.slices();
  others.erase(others.begin());
  if (chosen.terrain && terrain_.empty()) others.push_back(*chosen.terrain);
  model_.watchAlso(std::move(others));
  means_.want(chosen.isMean ? chosen.slices() : std::vector<SliceId>(), options_.meanSkip / 100);
  filter_.want(*chosen.colours, chosen.waves);
  if (isosurface_ && isosurface_->field() != chosen.volume) std::exchange(isosurface_, nullptr)->withdraw();
  if (!isosurface_ && chosen.volume)
    isosurface_ = std::make_shared<IsosurfaceFeed>(model_, *chosen.volume, background_, [this] { update(); });
}

bool SceneFeed::mayYetCome() const {
  return model_.isLive() && model_.recording().status().state() != wire::Status::FAILED;
}

Frames SceneFeed::framesAt(const Selection& chosen, std::int64_t step, const Frames& held) const {
  const profiler::Recording& recording = model_.recording();
  Frames frames;
  for (const SliceId slice : chosen.slices()) {
    const FramePointer frame = held.contains(slice) ? held.at(slice) : recording.frames().nearest(slice, step);
    if (frame && (frame->step() == step || recording.run().fields(slice.field).is_constant())) frames[slice] = frame;
  }
  return frames;
}

/// Of the first slice that changes with time.
std::int64_t SceneFeed::nearestStep(const Selection& chosen) const {
  const profiler::Recording& recording = model_.recording();
  for (const SliceId slice : chosen.slices()) {
    const FramePointer frame = recording.frames().nearest(slice, model_.shownStep());
    if (frame && !recording.run().fields(slice.field).is_constant()) return frame->step();
  }
  return model_.shownStep();
}

std::optional<SceneFeed::Moment> SceneFeed::findFrames(const Selection& chosen) {
  const std::int64_t step = nearestStep(chosen);
  Moment moment{chosen, framesAt(chosen, step), step};
  const bool isWhole = moment.frames.size() == chosen.slices().size();
  isWaiting_ = isWaiting_ || (mayYetCome() && (!isWhole || step != model_.shownStep()));
  if (!isWhole && mayYetCome() && shown_) return std::nullopt;
  if (!isWhole && !mayYetCome() && moment.frames.contains(*chosen.colours))
    unmet_ << tr("Some of the overlays were not recorded at this time.");
  return moment;
}

std::optional<SceneFeed::Moment> SceneFeed::findMean(const Selection& chosen) {
  unmet_ << means_.refusals();
  isWaiting_ = means_.progress() < 1;
  if (!isWaiting_) return Moment{chosen, means_.frames(), 0, means_.describe(*chosen.colours)};
  scene_.warnings << tr("Taking the mean… %1").arg(percentLabel(means_.progress()));
  return std::nullopt;
}

/// While the run plays, the filter answers at steps of its own, and the overlays are those nearest to them.
std::optional<SceneFeed::Moment> SceneFeed::findFiltered(const Selection& chosen) {
  if (!filter_.refusal().isEmpty()) {
    unmet_ << filter_.refusal();
    return findFrames(chosen);
  }
  const std::optional<WaveFilter::Made>& made = filter_.made();
  if (!made) {
    isWaiting_ = true;
    scene_.warnings << tr("Filtering…");
    return shown_ ? std::nullopt : findFrames(chosen);
  }
  const profiler::Recording& recording = model_.recording();
  Moment moment{.chosen = chosen, .step = made->frame->step(), .filtered = made};
  for (const SliceId slice : chosen.slices()) {
    if (FramePointer frame = recording.frames().nearest(slice, moment.step)) moment.frames[slice] = std::move(frame);
  }
  const bool isPlaying = model_.isLive() && recording.status().state() == wire::Status::RUNNING && !model_.hasPick();
  const bool lacksOverlays = mayYetCome() && framesAt(chosen, moment.step).size() < chosen.slices().size();
  isWaiting_ =
      !isPlaying && (lacksOverlays || moment.step != (model_.isLive() ? model_.shownStep() : nearestStep(chosen)));
  return moment;
}

std::optional<SceneFeed::Moment> SceneFeed::findWithIsosurface(const Selection& chosen) {
  const wire::FieldInfo& field = model_.recording().run().fields(*chosen.volume);
  const auto stepOf = [&](std::int64_t ofVolume) { return field.is_constant() ? nearestStep(chosen) : ofVolume; };
  const auto isEnough = [&](const Frames& frames) {
    return mayYetCome() ? frames.size() == chosen.slices().size() : frames.contains(*chosen.colours);
  };
  const std::optional<std::int64_t> newest = isosurface_->step();
  const Frames frames = newest ? framesAt(chosen, stepOf(*newest)) : Frames();
  if (isEnough(frames))
    isosurface_->make(parts_->smoothSurface(field.is_on_corners()), options_.isoValue,
                      field.is_constant() ? Frames() : frames);
  if (!isosurface_->refusal().isEmpty() || (newest && !isEnough(frames) && !mayYetCome())) {
    unmet_ << (isosurface_->refusal().isEmpty() ? tr("The colours were not recorded with the isosurface's levels.")
                                                : isosurface_->refusal());
    return findFrames(chosen);
  }
  const std::optional<IsosurfaceFeed::Made>& made = isosurface_->made();
  Moment moment{chosen,
                made ? framesAt(chosen, stepOf(made->step), made->frames) : Frames(),
                made ? stepOf(made->step) : 0,
                {},
                made};
  const bool isPlaying = model_.isLive() && model_.recording().status().state() == wire::Status::RUNNING;
  const bool isBehind = isosurface_->isBusy() || (mayYetCome() && moment.step != model_.shownStep());
  isWaiting_ = !made || !isEnough(moment.frames) || (isBehind && (!isPlaying || model_.hasPick()));
  if (!made) scene_.warnings << tr("Making the isosurface…");
  if (made && isEnough(moment.frames)) return moment;
  return made ? std::nullopt : findFrames(chosen);
}

// ---- Filling the scene

Layer SceneFeed::layerOf(std::optional<SliceId> slice, const Frames& frames) const {
  if (!slice || !frames.contains(*slice)) return {};
  const FramePointer& frame = frames.at(*slice);
  const wire::FieldInfo& field = model_.recording().run().fields(slice->field);
  const std::span<const float> values(frame->values().data(), frame->values_size());
  if (values.size() != (field.is_on_corners() ? scene_.tables.cornerCount() : scene_.tables.cellCount())) return {};
  return {frame, values, field.is_on_corners(), text(field.name()), text(field.unit())};
}

/// Of every frame seen, or of a mean itself.
Extremes SceneFeed::extremesOf(SliceId slice) const {
  const auto& slices = model_.recording().frames().slices();
  const auto series = slices.find(slice);
  if (shown_->chosen.isMean || series == slices.end()) return Extremes::of(layerOf(slice, shown_->frames).values);
  return {series->second.least, series->second.most};
}

const wire::FieldInfo& SceneFeed::colouredField() const {
  return shown_->filtered ? shown_->filtered->field : model_.recording().run().fields(shown_->chosen.colours->field);
}

ColourScale SceneFeed::steadyScale(SliceId slice) {
  const wire::FieldInfo& field = model_.recording().run().fields(slice.field);
  const Extremes values = extremesOf(slice);
  const ColourScale fitting = ColourScale::covering(field, values);
  if (shown_->chosen.isMean || !(values.least < values.most)) return fitting;  // Rain, before any has fallen.
  ColourScale& held = scales_.try_emplace(slice, fitting).first->second;
  return held = areRangesHeld_ ? held : held.widenedFor(field, values);
}

std::optional<ColourScale> SceneFeed::fittingScale() const {
  if (!scene_.colours || scene_.mesh != model_.recording().mesh()) return std::nullopt;
  return ColourScale::covering(colouredField(), Extremes::of(scene_.colours.values));
}

void SceneFeed::addColours() {
  const wire::RunInfo& run = model_.recording().run();
  const SliceId slice = *shown_->chosen.colours;
  const std::optional<WaveFilter::Made>& filtered = shown_->filtered;
  Layer& colours = scene_.colours = layerOf(slice, filtered ? Frames{{slice, filtered->frame}} : shown_->frames);
  if (!colours) return;
  scene_.step = shown_->step;
  scene_.seconds = profiler::secondsAt(run, scene_.step);
  scene_.title = sliceLabel(run, slice);
  scene_.source = text(run.title());
  scene_.moment = shown_->chosen.isMean ? tr("Time mean") : momentLabel(run, scene_.step);
  scene_.isMean = shown_->chosen.isMean;
  if (scene_.isMean) scene_.legend << shown_->meanSpan;
  if (filtered) scene_.legend << filtered->description;
  const bool isCoarse = scene_.tables.cellCount() < kFewestSmoothCells || colouredField().is_of_ranks();
  scene_.isFlat =
      !colours.isOnCorners && (options_.cells == CellStyle::Automatic ? isCoarse : options_.cells == CellStyle::Flat);
  colours.surface = scene_.isFlat ? parts_->surface(Shading::FlatCells) : parts_->smoothSurface(colours.isOnCorners);

  ColourScale scale = filtered ? filtered->scale : steadyScale(slice);
  if (slice.field == model_.slice().field && (options_.low || options_.high)) {
    // One limit that lies beyond the other end takes the whole range with it.
    const double span = scale.high - scale.low;
    const double low =
        options_.low.value_or(options_.high && *options_.high <= scale.low ? *options_.high - span : scale.low);
    const double high = options_.high.value_or(low >= scale.high ? low + span : scale.high);
    if (low < high) scale = ColourScale::between(colouredField(), low, high);
  }
  scale.palette = options_.palette.value_or(scale.palette);
  const Extremes values = filtered ? Extremes::of(colours.values) : extremesOf(slice);
  const double slack = (scale.high - scale.low) / scale.bands / 4;
  scene_.key = {scale, colours.unit, values.least<scale.low - slack, values.most> scale.high + slack,
                std::ranges::any_of(colours.values, [](float value) { return !std::isfinite(value); })};
}

void SceneFeed::addContours() {
  scene_.contours = layerOf(shown_->chosen.contours, shown_->frames);
  if (!scene_.contours) return;
  const wire::RunInfo& run = model_.recording().run();
  const SliceId slice = *shown_->chosen.contours;
  const wire::FieldInfo& field = run.fields(slice.field);
  const ColourScale scale = steadyScale(slice);
  scene_.contours.surface = parts_->smoothSurface(field.is_on_corners());
  // It follows the values themselves, without the room that a widened colour range has to spare.
  const Extremes values = extremesOf(slice);
  const double span = std::max(values.most - values.least, (scale.high - scale.low) / 5);
  if (!areRangesHeld_ || !intervals_.contains(slice)) intervals_[slice] = niceCeiling(span / 24);
  scene_.contourInterval = options_.contourInterval.value_or(intervals_[slice]);
  scene_.omitsZeroContour = field.is_signed() ? field.centre() == 0 : scale.low == 0;
  scene_.legend << tr("%1, contours every %2")
                       .arg(sliceLabel(run, slice), quantityLabel(scene_.contourInterval, scene_.contours.unit));
}

void SceneFeed::addWind() {
  const Layer eastward = layerOf(shown_->chosen.eastward, shown_->frames);
  const Layer northward = layerOf(shown_->chosen.northward, shown_->frames);
  if (!eastward || !northward) return;
  scene_.eastward = eastward;
  scene_.northward = northward;
  scene_.hasArrows = options_.arrows;
  scene_.hasStreamlines = options_.streamlines;
  const SliceId slice = *shown_->chosen.eastward;
  const ColourScale east = steadyScale(slice);
  const ColourScale north = steadyScale(*shown_->chosen.northward);
  scene_.referenceSpeed = niceCeiling(0.4 * std::max({-east.low, east.high, -north.low, north.high}));
  const wire::RunInfo& run = model_.recording().run();
  const QString level = sliceLabel(run, slice).mid(text(run.fields(slice.field).label()).size());
  if (!level.isEmpty()) scene_.legend << tr("Wind") + level;
}

void SceneFeed::addTerrain(SliceId slice) {
  const FramePointer frame = model_.recording().frames().nearest(slice, 0);
  if (frame) terrain_.try_emplace(slice, frame);
  scene_.terrain = layerOf(slice, terrain_);
  if (scene_.terrain) scene_.relief = parts_->relief(scene_.terrain);
  isWaiting_ = isWaiting_ || (!scene_.terrain && mayYetCome());
}

void SceneFeed::addIsosurface() {
  if (shown_->chosen.volume != isosurface_->field()) return;
  const wire::RunInfo& run = model_.recording().run();
  const wire::FieldInfo& field = run.fields(isosurface_->field());
  const IsosurfaceFeed::Made& made = *shown_->isosurface;
  const double top =
      isosurface_->topHeight().value_or(20e3) / (run.planet_radius() > 1.5 ? run.planet_radius() : kEarthRadius);
  const double width = region() ? region()->radius * engine::kDegree : 1;
  scene_.isosurface = made.surface;
  scene_.isoValue = made.value;
  scene_.volumeValues = made.values;
  scene_.exaggeration = options_.exaggeration.value_or(niceCeiling(0.2 * width / top));
  scene_.lift = std::min(scene_.exaggeration * top, 4.0);
  scene_.legend << tr("%1, isosurface at %2").arg(text(field.label()), quantityLabel(made.value, text(field.unit())));
  if (const std::optional<double> metres = isosurface_->topHeight()) {
    const double every = niceCeiling(*metres / 45);
    scene_.isoRuling = every / *metres;
    scene_.legend << tr("Heights ×%1, ruled every %2 km").arg(scene_.lift / top, 0, 'g', 5).arg(every / 1000);
  } else {
    scene_.isoRuling = 1.0 / static_cast<double>(profiler::levelsOf(run, isosurface_->field()).values.size());
    scene_.legend << tr("Levels evenly spaced, and ruled");
  }
  if (made.surface->triangles.empty()) scene_.warnings << tr("Nowhere has the isosurface's value.");
}

}  // namespace isobar::views
