#include "views/field/isosurface_feed.h"

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr const char* kVolumeAsker = "map volume";

/// A round value, towards the far end of a signed field: there lie its jets and its vortices.
double valueWithin(Extremes values, std::optional<double> centre) {
  if (!(values.least < values.most)) return values.least <= values.most ? values.least : 0;
  const double furthest = centre && *centre - values.least > values.most - *centre ? values.least : values.most;
  const double value = centre ? std::lerp(*centre, furthest, 0.6) : std::lerp(values.least, values.most, 0.3);
  const double round = niceCeiling((values.most - values.least) / 40);
  return round * std::round(value / round);
}

}  // namespace

IsosurfaceFeed::IsosurfaceFeed(RunModel& model, int field, Background& background, std::function<void()> ready)
    : model_(model), field_(field), background_(background), ready_(std::move(ready)) {
  const profiler::Levels levels = profiler::levelsOf(model.recording().run(), field);
  const double top = levels.values.back();
  if ((levels.unit == "m" || levels.unit == "km") && levels.values.front() >= 0 && top > levels.values.front())
    topHeight_ = levels.unit == "km" ? 1000 * top : top;
  for (const double level : levels.values)
    heights_.push_back(topHeight_ ? level / top : (heights_.size() + 1.0) / levels.values.size());
  wire::Query query;
  query.set_asker(kVolumeAsker);
  query.set_kind(wire::Query::VOLUME);
  query.mutable_slice()->set_field(field);
  query.set_follows(true);
  model.ask(query);
}

void IsosurfaceFeed::withdraw() {
  wire::Query query;
  query.set_asker(kVolumeAsker);
  model_.ask(query);
}

bool IsosurfaceFeed::take(const wire::Answer& answer) {
  if (answer.query().asker() != kVolumeAsker) return false;
  refusal_ = text(answer.refusal());
  volume_ = refusal_.isEmpty() ? std::make_shared<const wire::Answer>(answer) : nullptr;
  return true;
}

std::optional<std::int64_t> IsosurfaceFeed::step() const {
  return volume_ ? std::optional(volume_->last_step()) : std::nullopt;
}

void IsosurfaceFeed::make(const std::shared_ptr<const Surface>& ground, std::optional<double> value,
                          const Frames& frames) {
  if (isBusy_ || !ground || !volume_ || (begunVolume_.lock() == volume_ && begunValue_ == value)) return;
  if (static_cast<std::size_t>(volume_->values_size()) != heights_.size() * ground->sources) {
    refusal_ = RunModel::tr("The volume that came is of the wrong size.");
    return;
  }
  isBusy_ = true;
  begunVolume_ = volume_;
  begunValue_ = value;
  const wire::FieldInfo& field = model_.recording().run().fields(field_);
  const auto centre = field.is_signed() ? std::optional(field.centre()) : std::nullopt;
  background_.run([self = shared_from_this(), volume = volume_, given = value ? value : chosenValue_, isChosen = !value,
                   ground, frames, centre]() -> Background::Sequel {
    const std::span<const float> values(volume->values().data(), volume->values_size());
    Made made{.step = volume->last_step(), .values = Extremes::of(values), .frames = frames};
    made.value = given.value_or(valueWithin(made.values, centre));
    made.surface = std::make_shared<const Isosurface>(makeIsosurface(*ground, values, self->heights_, made.value));
    return [self, made, isChosen]() mutable {
      // A value that it has chosen is kept, so that the surface means the same from step to step.
      if (isChosen && made.values.least < made.values.most) self->chosenValue_ = made.value;
      if (const std::optional<Made>& last = self->made_)
        made.values = {std::min(made.values.least, last->values.least), std::max(made.values.most, last->values.most)};
      self->made_ = std::move(made);
      self->isBusy_ = false;
      self->ready_();
    };
  });
}

}  // namespace isobar::views
