#include "engine/olam/site.h"

#include <fmt/core.h>
#include <omp.h>

#include <deque>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine::olam {
namespace {

struct Range {
  double least;
  double most;
  const char* unit;
};

/// By Quantity, and then for any tracer.
constexpr Range kRanges[] = {{0, 1e5, " m"},        {10, 5000, " K"},  {10, 5000, " K"},
                             {-1000, 1000, " m/s"}, {1, 1e6, " hPa"},  {-100, 100, " K"},
                             {0, 0.2, " kg/kg"},    {-1e6, 1e6, " m"}, {-1e20, 1e20, ""}};

}  // namespace

Values Site::variables(const Planet& planet) {
  return {{"lat", 0},
          {"lon", 0},
          {"r", 0},
          {"z", 0},
          {"p", 0},
          {"jet_temperature", 0},
          {"jet_wind", 0},
          {"pi", std::numbers::pi},
          {"deg", kDegree},
          {"a", planet.radius},
          {"g", planet.gravity},
          {"Omega", planet.rotation},
          {"R", planet.gasConstant},
          {"cp", planet.heatCapacity}};
}

Site::Site(const Case& setup)
    : setup_(setup),
      values_(variables(setup.planet)),
      latitude_(&values_["lat"]),
      longitude_(&values_["lon"]),
      distance_(&values_["r"]),
      height_(&values_["z"]),
      pressure_(&values_["p"]),
      jetTemperature_(&values_["jet_temperature"]),
      jetWind_(&values_["jet_wind"]) {
  const auto bind = [this](const Expression& formula) {
    usesJet_ = usesJet_ || formula.uses("jet_temperature") || formula.uses("jet_wind");
    return formula.boundTo(values_);
  };
  for (const auto& [name, formula] : setup.definitions) definitions_.emplace_back(&values_[name], bind(formula));
  for (const auto& formula : setup.formulas) formulas_.push_back(formula ? bind(*formula) : nullptr);
}

void Site::moveTo(Vector3 point) {
  *latitude_ = latitudeOf(point) * kDegree;
  *longitude_ = longitudeOf(point) * kDegree;
  *distance_ = angleBetween(point, setup_.centre) * kDegree;
  cosLatitude_ = std::sqrt(point.x * point.x + point.y * point.y);
}

/// Each column asks for the same heights in the same order, so the search seldom goes past its first try.
const JetLayer& Site::jetAt(double height) {
  for (std::size_t tries = 0; tries < jet_.size(); ++tries) {
    if (jet_[jetCursor_].first == height) return jet_[jetCursor_].second;
    if (++jetCursor_ == jet_.size()) jetCursor_ = 0;
  }
  return jet_.emplace_back(height, JetLayer(setup_.planet, height)).second;
}

double Site::operator()(int formula, double height, double hectopascals) {
  if (!formulas_[formula]) return 0;
  *height_ = height;
  *pressure_ = hectopascals;
  if (usesJet_) {
    const Air air = jetAt(height).at(cosLatitude_);
    *jetTemperature_ = air.temperature;
    *jetWind_ = air.zonalWind;
  }
  for (const auto& [value, definition] : definitions_) *value = definition();
  const double value = formulas_[formula]();
  const Range& range = kRanges[std::min<int>(formula, kFirstTracer)];
  if (value >= range.least && value <= range.most) return value;
  throw InputError(
      fmt::format("{}: at {} and a height of {:g} m it is {}, and it must be from {:g} to {:g}{}.",
                  setup_.formulas[formula]->place(), placeText(*latitude_ / kDegree, *longitude_ / kDegree), height,
                  std::isnan(value) ? "not a number" : numberText(value), range.least, range.most, range.unit));
}

void forEachSite(const Case& setup, std::size_t count, const std::function<void(Site&, std::size_t)>& visit) {
  const int threads = static_cast<int>(std::min<std::size_t>(omp_get_max_threads(), 1 + count / 1024));
  std::deque<Site> sites;
  for (int thread = 0; thread < threads; ++thread) sites.emplace_back(setup);
  std::vector<std::exception_ptr> errors(threads);
#pragma omp parallel for num_threads(threads)
  for (int share = 0; share < threads; ++share) {
    try {
      for (std::size_t index = count * share / threads; index < count * (share + 1) / threads; ++index)
        visit(sites[share], index);
    } catch (const InputError&) {
      errors[share] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace isobar::engine::olam
