#include "profiler/trace/findings.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/look_up.h"
#include "profiler/capture/shapes.h"

namespace isobar::profiler {
namespace {

constexpr std::size_t kMostBursts = 64;

using engine::lookUp;

void requireLength(int length, std::initializer_list<int> others) {
  for (const int other : others) {
    if (other != length) throw engine::InputError("has columns of different lengths");
  }
}

}  // namespace

void Findings::apply(const wire::Record& record) {
  if (record.has_counters()) {
    whyNoCounters_ = record.counters().why_unavailable();
    for (const wire::KernelCounters& measured : record.counters().kernels()) {
      wire::KernelCounters& kept = counters_[{measured.kernel(), shapeText(measured.shape())}];
      if (!measured.details().empty() || kept.details().empty()) kept = measured;
    }
  } else if (record.has_trial()) {
    if (!hasLegibleKnobs(record.trial().shape())) throw engine::InputError("has a shape that cannot be read");
    const auto [entry, isNew] =
        trialIndex_.try_emplace({record.trial().kernel(), shapeText(record.trial().shape())}, trials_.size());
    (isNew ? trials_.emplace_back() : trials_[entry->second]) = record.trial();
  } else if (record.has_tuned()) {
    tuned_ = record.tuned();
  } else if (record.has_block_map()) {
    const wire::BlockMap& map = record.block_map();
    requireLength(map.multiprocessor_size(), {map.start_ns_size(), map.duration_ns_size()});
    blockMaps_[map.kernel()] = map;
  } else if (record.has_ceilings()) {
    ceilings_ = record.ceilings();
  } else if (record.has_samples()) {
    const wire::Samples& burst = record.samples();
    requireLength(burst.start_ns_size(), {burst.end_ns_size(), burst.occupancy_size(), burst.dram_bytes_size()});
    if (samples_.size() == kMostBursts) samples_.erase(samples_.begin());
    if (burst.start_ns_size() > 0) samples_.push_back(burst);
  } else if (record.has_rung()) {
    const wire::Rung& rung = record.rung();
    if (rung.why_skipped().empty() && !(rung.time_ns() > 1e-3 && rung.time_ns() < 1e18))
      throw engine::InputError("has a rung with an impossible time");
    std::vector<wire::Rung>& rungs = rung.size() > 0 ? survey_ : ladder_;
    if (rung.place() == 0) rungs.clear();
    rungs.push_back(rung);
  } else if (record.has_curve()) {
    addCurve(record.curve());
  }
}

void Findings::addCurve(const wire::Curve& curve) {
  requireLength(curve.x_size(), {curve.seconds_size(), curve.work_size()});
  const auto isPossible = [](double value) { return value > 1e-15 && value < 1e18; };
  const bool isSound = std::ranges::all_of(curve.x(), isPossible) && std::ranges::all_of(curve.seconds(), isPossible)
                       && std::ranges::all_of(curve.work(), isPossible);
  if (curve.x().empty() || !isSound || !wire::Curve::Study_IsValid(curve.study()))
    throw engine::InputError("has a curve with an impossible point");
  std::erase_if(curves_, [&](const wire::Curve& old) {
    return old.study() == curve.study()
           && (curve.begins() || (old.name() == curve.name() && old.manner() == curve.manner()));
  });
  curves_.emplace_back(curve).clear_begins();
}

std::vector<wire::Record> Findings::records() const {
  std::vector<wire::Record> all(1);
  all[0].mutable_counters()->set_why_unavailable(whyNoCounters_);
  for (const auto& [key, measured] : counters_) *all[0].mutable_counters()->add_kernels() = measured;
  for (const wire::Trial& tried : trials_) *all.emplace_back().mutable_trial() = tried;
  if (tuned_) *all.emplace_back().mutable_tuned() = *tuned_;
  for (const auto& [kernel, map] : blockMaps_) *all.emplace_back().mutable_block_map() = map;
  if (ceilings_) *all.emplace_back().mutable_ceilings() = *ceilings_;
  for (const wire::Samples& burst : samples_) *all.emplace_back().mutable_samples() = burst;
  for (const wire::Rung& rung : ladder_) *all.emplace_back().mutable_rung() = rung;
  for (const wire::Rung& rung : survey_) *all.emplace_back().mutable_rung() = rung;
  for (const wire::Curve& curve : curves_) *all.emplace_back().mutable_curve() = curve;
  return all;
}

const wire::KernelCounters* Findings::counters(const std::string& kernel, const wire::Shape& shape) const {
  return lookUp(counters_, Key{kernel, shapeText(shape)});
}

const wire::Trial* Findings::trial(const std::string& kernel, const wire::Shape& shape) const {
  const std::size_t* index = lookUp(trialIndex_, Key{kernel, shapeText(shape)});
  return index ? &trials_[*index] : nullptr;
}

const wire::BlockMap* Findings::blockMap(const std::string& kernel) const { return lookUp(blockMaps_, kernel); }

}  // namespace isobar::profiler
