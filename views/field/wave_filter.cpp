#include "views/field/wave_filter.h"

#include "views/field/selection.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr const char* kWavesAsker = "map waves";

QString wavesLabel(int least, int most) {
  if (most == 0) return RunModel::tr("The zonal mean");
  if (least == most) return RunModel::tr("Zonal wavenumber %1").arg(least);
  return most == kEveryWave ? RunModel::tr("Zonal wavenumbers from %1").arg(least)
                            : RunModel::tr("Zonal wavenumbers %1 to %2").arg(least).arg(most);
}

}  // namespace

void WaveFilter::want(profiler::SliceId slice, std::optional<std::pair<int, int>> waves) {
  wire::Query query;
  if (waves) {
    query.set_kind(wire::Query::FILTER);
    query.mutable_slice()->set_field(slice.field);
    query.mutable_slice()->set_level(slice.level);
    query.set_least_wavenumber(waves->first);
    query.set_most_wavenumber(waves->second);
    query.set_follows(true);
  }
  if (query.SerializeAsString() == query_.SerializeAsString()) return;
  query_ = query;
  made_.reset();
  refusal_.clear();
  query.set_asker(kWavesAsker);
  model_.ask(query);
}

bool WaveFilter::take(const wire::Answer& answer) {
  if (answer.query().asker() != kWavesAsker) return false;
  refusal_ = text(answer.refusal());
  if (!refusal_.isEmpty()) return true;
  auto frame = std::make_shared<wire::FieldFrame>();
  frame->set_step(answer.last_step());
  *frame->mutable_values() = answer.values();
  wire::FieldInfo field = model_.recording().run().fields(query_.slice().field());
  if (query_.least_wavenumber() > 0) {
    field.set_is_signed(true);
    field.set_centre(0);
    field.set_span(field.span() / 10);
  }
  const Extremes values = Extremes::of({frame->values().data(), static_cast<std::size_t>(frame->values_size())});
  const ColourScale scale = made_ ? made_->scale.widenedFor(field, values) : ColourScale::covering(field, values);
  made_ = {std::move(frame), field, scale, wavesLabel(query_.least_wavenumber(), query_.most_wavenumber())};
  return true;
}

}  // namespace isobar::views
