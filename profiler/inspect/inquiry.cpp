#include "profiler/inspect/inquiry.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"

namespace isobar::profiler {
namespace {

using engine::InputError;
using engine::Vector3;
using Kind = wire::Query;

constexpr int kSectionPoints = 721;
constexpr int kMostPointsOfACircle = 8192;
constexpr std::size_t kSmallVolume = std::size_t{1} << 22;    // Read whole sooner than a value at a time.
constexpr std::size_t kLargestVolume = std::size_t{1} << 26;  // Values; a larger field is read a level at a time.

Vector3 placeOf(const wire::Query& query, int index) {
  if (index >= query.places_size()) throw InputError("The query names too few places.");
  const wire::Place& place = query.places(index);
  if (!(std::abs(place.latitude()) <= 90 && std::isfinite(place.longitude())))
    throw InputError(fmt::format("There is no place at {}, {}.", place.latitude(), place.longitude()));
  return engine::pointAt(place.latitude(), place.longitude());
}

}  // namespace

const Interpolator& Geometry::interpolator() { return interpolator_ ? *interpolator_ : interpolator_.emplace(*mesh_); }

const ZonalBands& Geometry::bands(bool ofCorners) {
  std::optional<ZonalBands>& built = bands_[ofCorners ? 1 : 0];
  return built ? *built : built.emplace(zonalBandsOf(*mesh_, ofCorners));
}

std::shared_ptr<const Circles> Geometry::wholeGlobe(bool ofCorners) {
  std::shared_ptr<const Circles>& built = globes_[ofCorners ? 1 : 0];
  return built ? built
               : built = std::make_shared<const Circles>(Circles::wholeGlobe(*mesh_, interpolator(), ofCorners));
}

std::shared_ptr<const Circles> Geometry::circlesAt(std::vector<double> latitudes, bool ofCorners) {
  return std::make_shared<const Circles>(*mesh_, interpolator(), ofCorners, std::move(latitudes), kMostPointsOfACircle);
}

bool isSpectral(const wire::Query& query) {
  return query.kind() == Kind::ZONAL_SPECTRUM || query.kind() == Kind::ENERGY_SPECTRUM || query.kind() == Kind::FILTER;
}

bool isThroughTime(const wire::Query& query) {
  return query.kind() == Kind::SERIES
         || (!query.follows() && query.kind() != Kind::VOLUME && query.first_step() != query.last_step());
}

wire::Answer refusalOf(const wire::Query& query, const std::string& sentence) {
  wire::Answer answer;
  *answer.mutable_query() = query;
  answer.set_refusal(sentence);
  answer.set_progress(1);
  return answer;
}

Inquiry::Inquiry(wire::Query query, const wire::RunInfo& run, Geometry* geometry)
    : query_(std::move(query)), run_(run) {
  const wire::Query::Kind kind = query_.kind();
  if (kind == Kind::NONE || !wire::Query::Kind_IsValid(kind)) throw InputError("The query is of an unknown kind.");
  requireSlice(run, query_.slice());
  const wire::FieldInfo& field = run.fields(query_.slice().field());
  if (!geometry || field.shape() != wire::FieldInfo::SPHERE)
    throw InputError(fmt::format("The field {} does not lie on a sphere.", field.name()));
  if (!query_.follows() && query_.first_step() > query_.last_step())
    throw InputError("The time range ends before it begins.");

  const bool ofCorners = field.is_on_corners();
  places_ = geometry->places(ofCorners);
  levels_ = {query_.slice().level()};
  if (kind != Kind::SERIES && kind != Kind::TIME_MEAN && !isSpectral(query_)) {
    levels_.resize(std::max<std::size_t>(1, levelsOf(run, query_.slice().field()).values.size()));
    std::iota(levels_.begin(), levels_.end(), 0);
  }
  if (kind == Kind::PROFILE || kind == Kind::SERIES) {
    stencils_ = {geometry->interpolator().stencilAt(placeOf(query_, 0), ofCorners)};
    if (stencils_.front().empty()) {
      throw InputError(fmt::format("{} lies outside the mesh.",
                                   engine::placeText(query_.places(0).latitude(), query_.places(0).longitude())));
    }
  } else if (kind == Kind::SECTION) {
    layOutSection(geometry->interpolator(), ofCorners);
  } else if (isSpectral(query_)) {
    layOutCircles(*geometry, ofCorners);
  } else if (kind == Kind::ZONAL_MEAN) {
    x_ = geometry->bands(ofCorners).latitudes;
    stencils_ = geometry->bands(ofCorners).areas;
  } else if (kind == Kind::VOLUME && places_ * levels_.size() > kLargestVolume) {
    throw InputError(fmt::format("The field {} has {} values, and the most that can be had at once is {}.",
                                 field.name(), places_ * levels_.size(), kLargestVolume));
  }
}

void Inquiry::layOutSection(const Interpolator& interpolator, bool ofCorners) {
  const Vector3 from = placeOf(query_, 0);
  const Vector3 to = placeOf(query_, 1);
  if (norm(cross(from, to)) < 1e-7)
    throw InputError("The ends of a section must be neither the same place nor opposite places.");
  const Vector3 ahead = normalized(cross(cross(from, to), from));
  for (int i = 0; i < kSectionPoints; ++i) {
    const double angle = x_.emplace_back(angleBetween(from, to) * i / (kSectionPoints - 1)) * engine::kDegree;
    stencils_.push_back(interpolator.stencilAt(std::cos(angle) * from + std::sin(angle) * ahead, ofCorners));
  }
  if (std::ranges::all_of(stencils_, &Stencil::empty)) throw InputError("The section lies outside the mesh.");
}

void Inquiry::layOutCircles(Geometry& geometry, bool ofCorners) {
  std::vector<double> latitudes;
  if (query_.kind() == Kind::ENERGY_SPECTRUM) {
    wire::Slice second = query_.slice();
    second.set_field(query_.second_field());
    requireSlice(run_, second);
    const wire::FieldInfo& field = run_.fields(second.field());
    if (field.shape() != wire::FieldInfo::SPHERE || field.is_on_corners() != ofCorners)
      throw InputError("The two winds do not lie at the same places.");
    for (int latitude = 31; latitude < 60; latitude += 2)
      latitudes.insert(latitudes.end(), {-1.0 * latitude, 1.0 * latitude});
  } else if (query_.kind() == Kind::ZONAL_SPECTRUM) {
    latitudes = {latitudeOf(placeOf(query_, 0))};
  } else if (query_.least_wavenumber() < 0 || query_.least_wavenumber() > query_.most_wavenumber()) {
    throw InputError("The filter's first wavenumber must not be above its last.");
  }
  circles_ = latitudes.empty() ? geometry.wholeGlobe(ofCorners) : geometry.circlesAt(latitudes, ofCorners);
  if (circles_->wholeCount() == 0)
    throw InputError(fmt::format("The mesh does not go all the way round{}, so it has no zonal waves.",
                                 latitudes.empty() ? "" : " there"));
  if (query_.least_wavenumber() > circles_->mostWaves())
    throw InputError(fmt::format("On this mesh the zonal wavenumbers end at about {}.", circles_->mostWaves()));
  for (int wave = 1; !latitudes.empty() && wave <= circles_->resolvedWaves(); ++wave) x_.push_back(wave);
}

std::vector<float> Inquiry::readWaves(FieldSource& source) const {
  const std::vector<float> slice = source.slice(query_.slice().field(), levels_.front());
  if (query_.kind() == Kind::FILTER)
    return circles_->filtered(slice, {query_.least_wavenumber(), query_.most_wavenumber()}, source);
  std::vector<float> spectrum = circles_->variances(slice, source);
  if (query_.kind() == Kind::ZONAL_SPECTRUM) return spectrum;
  std::ranges::transform(spectrum, circles_->variances(source.slice(query_.second_field(), levels_.front()), source),
                         spectrum.begin(), [](float east, float north) { return (east + north) / 2; });
  return spectrum;
}

std::vector<float> Inquiry::read(FieldSource& source) const {
  if (circles_) return readWaves(source);
  const int field = query_.slice().field();
  const wire::Query::Kind kind = query_.kind();
  if (kind == Kind::VOLUME) return source.volume(field);
  if (kind == Kind::TIME_MEAN) return source.slice(field, levels_.front());

  // A place is missing where most of what surrounds it is. A band is missing only where all of it is.
  const double leastPart = kind == Kind::ZONAL_MEAN ? 0 : 0.5;
  std::vector<float> values;
  const auto gather = [&](const auto& valueOf) {
    for (const Stencil& stencil : stencils_) values.push_back(weightedMean(stencil, leastPart, valueOf));
  };
  if (kind == Kind::SERIES || (kind == Kind::PROFILE && places_ * levels_.size() > kSmallVolume)) {
    for (const int level : levels_) gather([&](std::uint32_t item) { return source.at(field, level, item); });
  } else if (places_ * levels_.size() <= kLargestVolume) {
    const std::vector<float> volume = source.volume(field);
    for (const int level : levels_) gather([&](std::uint32_t item) { return volume[level * places_ + item]; });
  } else {
    for (const int level : levels_)
      gather([slice = source.slice(field, level)](std::uint32_t item) { return slice[item]; });
  }
  return values;
}

void Inquiry::take(std::int64_t step, FieldSource& source, double weight) {
  std::vector<float> values = read(source);
  if (!isThroughTime(query_)) samples_ = 0;
  firstStep_ = samples_ == 0 ? step : std::min(firstStep_, step);
  lastStep_ = samples_ == 0 ? step : std::max(lastStep_, step);
  ++samples_;
  if (query_.kind() == Kind::SERIES) {
    series_[step] = values.front();
  } else if (isThroughTime(query_)) {
    sums_.resize(values.size());
    weights_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) continue;
      sums_[i] += weight * values[i];
      weights_[i] += weight;
    }
  } else {
    latest_ = std::move(values);
  }
}

bool Inquiry::hasSampleNear(std::int64_t step, std::int64_t reach) const {
  const auto next = series_.upper_bound(step - reach);
  return next != series_.end() && next->first < step + reach;
}

wire::Answer Inquiry::answer(double progress) const {
  wire::Answer answer;
  *answer.mutable_query() = query_;
  answer.mutable_x()->Add(x_.begin(), x_.end());
  answer.mutable_values()->Add(latest_.begin(), latest_.end());
  for (const auto& [step, value] : series_) {
    answer.add_x(secondsAt(run_, step));
    answer.add_values(value);
  }
  for (std::size_t i = 0; i < sums_.size(); ++i)
    answer.add_values(weights_[i] > 0 ? static_cast<float>(sums_[i] / weights_[i]) : NAN);
  answer.set_progress(progress);
  answer.set_samples(samples_);
  answer.set_first_step(firstStep_);
  answer.set_last_step(lastStep_);
  return answer;
}

}  // namespace isobar::profiler
